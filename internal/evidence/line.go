package evidence

import (
	"errors"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/rawjson"
)

const lineExample = `each line is one JSON object, such as {"kind": "test", "given": {…}, "when": {…}, "then": {…}}`

// Each line may give its format's version, so that it survives the joining of files. One that gives none has version 1.
const versionKey, formatVersion = "version", "1"

// A layout lists the keys of one kind of line.
type layout struct {
	kind           Kind
	keys, required []string
}

var layouts = []layout{
	{Test, []string{"kind", "id", "given", "when", "then", "output", "refused", "run", "name", "initial", "final"}, nil},
	{Log, []string{"kind", "id", "given", "when", "then", "output", "refused", "run", "filename", "contents", "initial", "final"}, nil},
	{Doc, []string{"kind", "id", "text", "meta", "file_path"}, []string{"text"}},
	{Src, []string{"kind", "id", "src_code", "language", "file_path", "meta"}, []string{"src_code"}},
	{kindLink, []string{"kind", "art_id", "comp_name"}, []string{"art_id", "comp_name"}},
}

// A member is a key of a line's object and its value, as offsets in the line.
type member struct {
	key string
	rawjson.Member
}

// A LineReader reads one line at a time. The strings that it returns are parts of the line where they can be.
type LineReader struct {
	Place
	members []member
	offsets []rawjson.Member
	suited  Kind // that those keys were found to suit. Most lines have the keys of the one before.
}

// scan finds the members of the line's object. After a fault it has those that came before.
func (r *LineReader) scan(place Place) *diag.Diagnostic {
	if r.Place = place; !strings.HasPrefix(r.text, "{") && !strings.HasPrefix(strings.TrimLeft(r.text, blanks), "{") {
		r.members, r.suited = r.members[:0], ""
		return r.Errorf("this line is not a JSON object").Hintf(lineExample)
	}
	var whole bool
	if r.offsets, whole = rawjson.Members(r.offsets[:0], r.text); !r.reuseKeys() {
		r.members, r.suited = r.members[:0], ""
		for _, m := range r.offsets {
			r.members = append(r.members, member{rawjson.Unquote(r.text[m.KeyStart:m.KeyEnd]), m})
		}
	}
	if whole {
		return nil
	}
	return r.Malformed()
}

// reuseKeys moves the members of the last line to this one, and reports whether it spells the same suitable keys.
func (r *LineReader) reuseKeys() bool {
	if r.suited == "" || len(r.members) != len(r.offsets) {
		return false
	}
	for i, m := range r.offsets {
		if r.members[i].Member = m; r.members[i].key != r.text[m.KeyStart+1:m.KeyEnd-1] {
			return false
		}
	}
	return true
}

// Malformed says why the line is not one JSON object.
func (p Place) Malformed() *diag.Diagnostic {
	switch at, err := rawjson.Fault(p.text); {
	case errors.Is(err, rawjson.ErrMore):
		return p.errorAt(at, len(p.text), "there is more after the JSON object").
			Hintf("put each object on a line of its own, with no comma after it")
	case errors.Is(err, rawjson.ErrShort):
		return p.errorAt(at, at, "malformed JSON: the line ends before its object does").Hintf("write the whole object on one line")
	default:
		return p.errorAt(at, at, "malformed JSON: %v", err).Hintf("%s", rawjson.Rules)
	}
}

// find returns the first member with the key.
func (r *LineReader) find(key string) (member, bool) {
	for i := range r.members {
		if r.members[i].key == key {
			return r.members[i], true
		}
	}
	return member{}, false
}

// textOf returns the string that the key has, or "".
func (r *LineReader) textOf(key string) string {
	if m, ok := r.find(key); ok && r.text[m.Start] == '"' {
		return rawjson.Unquote(r.text[m.Start:m.End])
	}
	return ""
}

// Read fills in a from the line. If there is a fault, a has what could be read.
func (r *LineReader) Read(place Place, a *Artifact) *diag.Diagnostic {
	fault := r.scan(place)
	*a = Artifact{Kind: Kind(r.textOf("kind")), Content: noContent, Place: place}
	var content Content
	for i := range r.members {
		if d := r.set(&r.members[i], a, &content); fault == nil {
			fault = d
		}
	}
	if content != *noContent {
		a.Content = new(content)
	}
	if m, ok := r.find(versionKey); ok && r.text[m.Start:m.End] != formatVersion {
		return r.errorAt(m.Start, m.End, "this line has evidence format version %s, but this Specloom reads only version %s", r.text[m.Start:m.End], formatVersion).
			Hintf("upgrade Specloom; the line is left as it is")
	}
	if fault != nil {
		return fault
	}
	if fault = r.checkKeys(a.Kind); fault == nil && a.Initial && a.Run == "" {
		return r.errorAtKey("initial", "only a step of a run can be `initial`").Hintf("give it a `run`")
	}
	return fault
}

func (r *LineReader) set(m *member, a *Artifact, content *Content) *diag.Diagnostic {
	value := r.text[m.Start:m.End]
	if value == "null" && !slices.Contains([]string{"given", "when", "then", "output"}, m.key) {
		return nil
	}
	var text *string
	switch m.key {
	case "given":
		a.Given = Value(value)
	case "when":
		a.When = Value(value)
	case "then":
		a.Then = Value(value)
	case "output":
		a.Output = Value(value)
	case "refused":
		return r.setFlag(m, &a.Refused)
	case "initial":
		return r.setFlag(m, &a.Initial)
	case "final":
		return r.setFlag(m, &a.Final)
	case "id":
		text = &a.ID
	case "name":
		text = &a.Name
	case "run":
		text = &a.Run
	case "filename":
		text = &content.Filename
	case "contents":
		text = &content.Contents
	case "text":
		text = &content.Text
	case "language":
		text = &content.Language
	case "file_path":
		text = &content.FilePath
	case "src_code":
		text = &content.SrcCode
	case "meta":
		text = &content.Meta
	}
	switch {
	case text == nil:
	case value[0] != '"':
		return r.errorAt(m.Start, m.End, "`%s` must be a string", m.key).Hintf("put it in double quotes")
	default:
		*text = rawjson.Unquote(value)
	}
	return nil
}

func (r *LineReader) setFlag(m *member, flag *bool) *diag.Diagnostic {
	value := r.text[m.Start:m.End]
	if *flag = value == "true"; !*flag && value != "false" {
		return r.errorAt(m.Start, m.End, "`%s` must be true or false", m.key).Hintf("write it without quotes")
	}
	return nil
}

func (r *LineReader) checkKeys(kind Kind) *diag.Diagnostic {
	if kind == r.suited && kind.IsTrace() { // the other kinds also need some values
		return nil
	}
	row := slices.IndexFunc(layouts, func(l layout) bool { return l.kind == kind })
	if row < 0 {
		return r.unknownKind(kind)
	}
	keys, seen := layouts[row].keys, 0
	for _, m := range r.members {
		switch i := slices.Index(keys, m.key); {
		case m.key == versionKey:
		case i < 0:
			return r.errorAt(m.KeyStart, m.KeyEnd, "a %s has no key `%s`", kind, m.key).
				Hintf("its keys are %s", strings.Join(keys, ", ")).Suggest(m.key, keys)
		case seen&(1<<i) != 0:
			return r.errorAt(m.KeyStart, m.KeyEnd, "the key `%s` is given twice", m.key).Hintf("remove one")
		default:
			seen |= 1 << i
		}
	}
	for _, key := range layouts[row].required {
		if r.textOf(key) == "" {
			return r.Errorf("a %s needs `%s`", kind, key).Hintf("give it as a string that is not empty")
		}
	}
	r.suited = kind
	return nil
}

func (r *LineReader) unknownKind(kind Kind) *diag.Diagnostic {
	var kinds []string
	for _, l := range layouts {
		kinds = append(kinds, string(l.kind))
	}
	d := r.Errorf("this line has no `kind`")
	if m, ok := r.find("kind"); ok {
		d = r.errorAt(m.Start, m.End, "unknown kind of evidence %s", r.text[m.Start:m.End])
	}
	return d.Hintf("the kinds are %s", strings.Join(kinds, ", ")).Suggest(string(kind), kinds)
}

// memberAt finds a key of a line that has been read before.
func memberAt(place Place, key string) member {
	var r LineReader
	_ = r.scan(place) // its fault, if any, has been reported
	m, _ := r.find(key)
	return m
}

// errorAtKey returns a diagnostic that points at the value of a key of the line.
func (p Place) errorAtKey(key, format string, args ...any) *diag.Diagnostic {
	m := memberAt(p, key)
	return p.errorAt(m.Start, m.End, format, args...)
}
