package evidence

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/specloom/specloom/internal/change"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/spec"
)

// Apply makes the changes to a copy of the evidence, in order, and returns the result; s itself if
// none concerns it. Links follow a rename, and new links must name forms of sp, which is the spec
// after the whole batch. It touches only the lines concerned, and removes no file. A change that
// cannot be made refuses the whole batch. A change that adds an artifact gets its id, if it had none.
func Apply(s *Set, changes []change.Change, sp *spec.Spec) (*Set, error) {
	var e *editor
	for i := range changes {
		c := &changes[i]
		if !c.Kind.OnEvidence() && c.Kind != change.Rename {
			continue
		}
		if e == nil {
			e = newEditor(s)
		}
		if err := e.apply(c, i); err != nil {
			return nil, change.InBatch(err, changes, i)
		}
	}
	if e == nil || len(e.drafts) == 0 {
		return s, nil
	}
	names := formNames(sp)
	for _, link := range e.links {
		if _, exists := slices.BinarySearch(names, link.CompName); !exists && link.change >= 0 {
			return nil, change.InBatch(noSuchForm(diag.Errorf(noSuchFormMessage, link.CompName), diag.Nearest(link.CompName, names)), changes, link.change)
		}
	}
	return s.With(e.files()), nil
}

// An editor is a set that is being changed. Of its lists, only Files is right, and that as of the start.
type editor struct {
	Set
	drafts  map[string]*draft // by file name
	links   []editedLink
	runEnds map[string]string // by run: the file of its last step
	twins   map[string][]*Artifact
}

type editedLink struct {
	Link
	change int // the index of the change that added it, or -1
}

func newEditor(s *Set) *editor {
	e := &editor{
		Files: s.Files, byID: maps.Clone(s.byID), faulty: maps.Clone(s.faulty),
		drafts: map[string]*draft{}, runEnds: map[string]string{}, twins: map[string][]*Artifact{},
	}
	for _, link := range s.Links {
		e.links = append(e.links, editedLink{link, -1})
	}
	for _, a := range s.Artifacts {
		if a.Run != "" {
			e.runEnds[a.Run] = a.File
		}
		if stem := stemOf(a.ID); a.derived && stem != a.ID {
			e.twins[stem] = append(e.twins[stem], a)
		}
	}
	return e
}

// stemOf undoes twinID.
func stemOf(id string) string {
	if strings.Count(id, "-") == 2 {
		return id[:strings.LastIndexByte(id, '-')]
	}
	return id
}

var addedKinds = map[change.Kind]Kind{change.TestTraceAdd: Test, change.LogTraceAdd: Log, change.DocAdd: Doc, change.SrcAdd: Src}

// homes names the file to which each kind of line is added.
var homes = map[Kind]string{Test: "tests", Log: "logs", Doc: "docs", Src: "sources", kindLink: "links"}

func home(kind Kind) string { return Dir + "/" + homes[kind] + Extension }

func (e *editor) apply(c *change.Change, index int) error {
	if err := c.Validate(); err != nil {
		return err
	}
	switch c.Kind {
	case change.Rename:
		e.rename(c.OldName, c.NewName)
		return nil
	case change.Link:
		return e.link(Link{ArtID: c.ArtID, CompName: c.CompName}, index)
	case change.Unlink:
		return e.unlink(c.ArtID, c.CompName)
	case change.ArtifactRemove:
		return e.remove(c.ArtID)
	}
	return e.add(c)
}

func (e *editor) add(c *change.Change) error {
	a := &Artifact{
		Kind: addedKinds[c.Kind], ID: c.ArtID, Name: c.Name, Run: c.Run, Refused: c.Refused != nil && *c.Refused,
		Given: Value(c.Given), When: Value(c.When), Then: Value(c.Then), Output: Value(c.Output),
		Content: &Content{
			Filename: c.Filename, Contents: c.Contents, Text: c.Text,
			Language: c.Language, FilePath: c.FilePath, SrcCode: c.SrcCode, Meta: c.Meta,
		},
	}
	if !a.HasValues() && a.Name == "" && *a.Content == *noContent {
		return diag.Errorf("this trace is empty").Hintf("give it `given`, `when` and `then`, or as many of them as were observed")
	}
	if a.ID == "" {
		stem := a.contentID()
		a.ID = stem
		for earlier := 1; e.byID[a.ID] != nil && a.Run != ""; earlier++ { // a run may repeat a step
			a.ID = twinID(stem, earlier)
		}
	}
	if place, used := e.placeOf(a.ID); used {
		return diag.Errorf("there is already an artifact `%s`, at %s", a.ID, place).Hintf("remove that one first, or choose another id")
	}
	file := cmp.Or(e.runEnds[a.Run], home(a.Kind))
	var err error
	if a.Place, err = e.append(file, a); err != nil {
		return err
	}
	if a.Run != "" {
		e.runEnds[a.Run] = a.File
	}
	e.byID[a.ID], c.ArtID = a, a.ID
	return nil
}

// placeOf finds the line that has an id, even if it is faulty.
func (e *editor) placeOf(id string) (Place, bool) {
	if a := e.byID[id]; a != nil {
		return a.Place, true
	}
	place, ok := e.faulty[id]
	return place, ok
}

func (e *editor) unknownID(id string) error {
	return e.noSuchArtifact(diag.Errorf("there is no artifact `%s`", id).Hintf("`specloom view links` lists them"), id)
}

func (e *editor) remove(id string) error {
	place, found := e.placeOf(id)
	if !found {
		return e.unknownID(id)
	}
	if other, ok := e.faulty[id]; ok && other != place {
		return diag.Errorf("both %s and %s have the id `%s`, so it is not clear which to remove", place, other, id).
			Hintf("delete one of the lines in an editor")
	}
	e.draft(place.File).remove(place)
	delete(e.byID, id)
	delete(e.faulty, id)
	e.dropLinks(func(link Link) bool { return link.ArtID == id })
	// Identical lines are numbered in order, so those that stay must spell their ids out to keep them.
	for _, twin := range e.twins[stemOf(id)] {
		if e.byID[twin.ID] == twin {
			e.draft(twin.File).set(twin.Place, "id", twin.ID)
		}
	}
	delete(e.twins, stemOf(id))
	return nil
}

func (e *editor) link(link Link, index int) error {
	if e.byID[link.ArtID] == nil {
		return e.unknownID(link.ArtID)
	}
	if slices.ContainsFunc(e.links, func(l editedLink) bool { return l.ArtID == link.ArtID && l.CompName == link.CompName }) {
		return diag.Errorf("`%s` is already linked to `%s`", link.ArtID, link.CompName).Hintf("leave this change out")
	}
	var err error
	link.Place, err = e.append(home(kindLink), link)
	e.links = append(e.links, editedLink{link, index})
	return err
}

func (e *editor) unlink(id, name string) error {
	if e.dropLinks(func(link Link) bool { return link.ArtID == id && link.CompName == name }) {
		return nil
	}
	if e.byID[id] == nil {
		return e.unknownID(id)
	}
	var linked []string
	for _, link := range e.links {
		if link.ArtID == id {
			linked = append(linked, link.CompName)
		}
	}
	return diag.Errorf("`%s` has no link to `%s`", id, name).
		Hintf("its links are [%s]; one that comes from matching lasts as long as the match", strings.Join(linked, ", ")).Suggest(name, linked)
}

// dropLinks removes some links, and reports whether there were any.
func (e *editor) dropLinks(drop func(Link) bool) bool {
	count := len(e.links)
	e.links = slices.DeleteFunc(e.links, func(link editedLink) bool {
		dropped := drop(link.Link)
		if dropped {
			e.draft(link.File).remove(link.Place)
		}
		return dropped
	})
	return len(e.links) < count
}

func (e *editor) rename(from, to string) {
	for i := range e.links {
		if link := &e.links[i]; link.CompName == from {
			link.CompName, link.Place = to, e.draft(link.File).set(link.Place, "comp_name", to)
		}
	}
}

func (e *editor) append(file string, object interface{ Encode() ([]byte, error) }) (Place, error) {
	line, err := object.Encode()
	if err != nil {
		return Place{}, diag.Errorf("the text given is not UTF-8").Hintf("convert it to UTF-8 first")
	}
	return e.draft(e.partWithRoom(file)).append(string(line)), nil
}

// A file is replaced whole, so that a kill cannot tear it. Lines for one of fullSize go to its next part instead.
const fullSize = 256 << 10

// partWithRoom returns a file or, if that is full, the first of its parts that is not. Their names are in order.
func (e *editor) partWithRoom(name string) string {
	for slices.ContainsFunc(e.Files, func(f File) bool { return f.Name == name && len(f.Text) >= fullSize }) {
		stem, number := strings.TrimSuffix(name, Extension), 1
		if before, digits, found := strings.Cut(stem, partMark); found && len(digits) == 5 && strings.Trim(digits, "0123456789") == "" {
			stem = before
			number, _ = strconv.Atoi(digits)
		}
		name = fmt.Sprintf("%s%s%05d%s", stem, partMark, number+1, Extension)
	}
	return name
}

const partMark = "_part"

func (e *editor) draft(name string) *draft {
	if e.drafts[name] == nil {
		file := File{Name: name}
		if i := slices.IndexFunc(e.Files, func(f File) bool { return f.Name == name }); i >= 0 {
			file = e.Files[i]
		}
		e.drafts[name] = newDraft(file)
	}
	return e.drafts[name]
}

func (e *editor) files() []File {
	files := slices.DeleteFunc(slices.Clone(e.Files), func(f File) bool { return e.drafts[f.Name] != nil })
	for _, d := range e.drafts {
		files = append(files, d.file())
	}
	return files
}
