package driver

import (
	"reflect"
	"unsafe"
)

// A container is a map or a slice of a held state that holds no others.
type container struct {
	field reflect.Value
	spare int
	own   reflect.Value // the map, or all the room for the slice: memory that belongs to this field alone
}

// adopt takes what was decoded into the field as its own.
func (c *container) adopt() {
	if c.field.Kind() == reflect.Map {
		c.own = reflect.ValueOf(c.field.Interface())
	} else {
		c.own = c.field.Slice(0, c.field.Cap())
	}
}

// memory returns what no other field may refer to.
func (c *container) memory() (start unsafe.Pointer, size uintptr) {
	if c.field.Kind() == reflect.Map {
		return c.field.UnsafePointer(), 1
	}
	return c.field.UnsafePointer(), uintptr(c.field.Len()) * c.field.Type().Elem().Size()
}

// settle makes the field what decoding it would give. It copies only what is not in the field's own memory.
func (c *container) settle() {
	switch {
	case c.field.Kind() == reflect.Map:
		c.settleMap()
	case c.field.Len() == 0:
		c.field.SetZero()
	default:
		c.settleSlice()
	}
}

func (c *container) settleMap() {
	if c.field.UnsafePointer() == c.own.UnsafePointer() {
		return
	}
	c.own = reflect.MakeMapWithSize(c.field.Type(), c.field.Len())
	for key, value := range c.field.Seq2() {
		c.own.SetMapIndex(key, value)
	}
	c.field.Set(c.own)
}

// settleSlice hides the room that makes appending cheap, and shows only the spare of a decoded slice.
func (c *container) settleSlice() {
	n, room := c.field.Len(), c.own.Len()
	start := (c.field.Pointer() - c.own.Pointer()) / max(c.field.Type().Elem().Size(), 1)
	if c.field.Pointer() < c.own.Pointer() || start > uintptr(room) || int(start)+n+c.spare > room {
		c.own, start = reflect.MakeSlice(c.field.Type(), 2*n+c.spare, 2*n+c.spare), 0
		reflect.Copy(c.own, c.field)
	}
	c.field.Set(c.own.Slice3(int(start), int(start)+n, int(start)+n+c.spare))
}
