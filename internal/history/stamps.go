package history

import (
	"bytes"
	"maps"
	"os"
	"time"

	"github.com/specloom/specloom/internal/heap"
)

// Hashing large evidence would be most of what a command costs. So, as git does, the history notes each
// large file's digest beside what the system says about the file, and trusts it while that is the same.
// The notes are only a cache. A file that is about to be replaced is hashed whatever they say.
const (
	stampsFile = Folder + "/stamps"
	minStamped = 64 << 10 // bytes
)

// A stamp changes whenever its file does. The zero stamp says nothing.
type stamp struct {
	Size    int64  `json:"size"`
	Inode   uint64 `json:"inode"`
	Changed int64  `json:"changed"` // the time that no program can set, in nanoseconds
}

type stamped struct {
	Stamp  stamp  `json:"stamp"`
	Digest digest `json:"digest"`
}

// ReadFile reads a file of a project.
func ReadFile(root *os.Root, name string) (*File, error) {
	in, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer in.Close() //nolint:errcheck // it is only read
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	heap.Expect(int(info.Size()))
	before := stampOf(in)
	settled, data := before.settled(), bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(in); err != nil {
		return nil, err
	}
	file := NewFile(data.Bytes(), info.Mode().Perm())
	if settled && before == stampOf(in) {
		file.stamp = before
	}
	return file, nil
}

// settled reports whether the file is large, and so old that another change would be given a later time.
func (s stamp) settled() bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second // the file system may count in seconds, or in twos
	}
	return s.Size >= minStamped && time.Since(time.Unix(0, s.Changed)) > tick
}

// Recall is [ReadFile] for a file that is only to be compared with an instance. It may have no Data.
func (s *Store) Recall(name string) (*File, error) {
	if note, ok := s.notes()[name]; ok {
		if in, err := s.root.Open(name); err == nil {
			defer in.Close() //nolint:errcheck // it is not even read
			if stampOf(in) == note.Stamp {
				return &File{stamp: note.Stamp}, nil
			}
		}
	}
	return ReadFile(s.root, name)
}

func (s *Store) notes() map[string]stamped {
	if s.stamps == nil {
		data, _ := s.root.ReadFile(stampsFile) // without them, the files are hashed
		if unseal(data, &s.stamps) != nil || s.stamps == nil {
			s.stamps = map[string]stamped{}
		}
	}
	return s.stamps
}

// recognize gives the files found the digests that are noted for them, and notes those of the others.
func (s *Store) recognize(found Files) {
	notes := map[string]stamped{}
	for path, file := range found {
		if file.stamp == (stamp{}) {
			continue
		}
		if note := s.notes()[path]; note.Stamp == file.stamp {
			file.noted = note.Digest
		}
		notes[path] = stamped{file.stamp, file.digest()}
	}
	if len(notes) > 0 && !maps.Equal(notes, s.stamps) {
		s.stamps = notes
		if data, err := seal(notes); err == nil {
			_ = s.root.WriteFile(stampsFile, data, 0o600) // as above
		}
	}
}

func (s *Store) forgetStamps() {
	s.stamps = nil
	_ = s.root.Remove(stampsFile) // there may be none
}
