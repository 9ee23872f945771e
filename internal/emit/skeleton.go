package emit

import (
	"bytes"
	"strings"
	texttemplate "text/template"

	"github.com/specloom/specloom/internal/harness"
	"github.com/specloom/specloom/internal/ids"
	"github.com/specloom/specloom/internal/testgen"
)

// A Language is one in which an adapter's skeleton can be written.
type Language struct {
	Name     string
	File     string // by default
	Command  string // that runs a file, when its name is added
	template string
}

// Languages lists them.
func Languages() []Language {
	return []Language{
		{"python", "adapter.py", "python3", "adapter.py.txt"},
		{"go", "adapter/main.go", "go run", "adapter.go.txt"},
		{"typescript", "adapter.ts", "node", "adapter.ts.txt"},
	}
}

// An outline is a call or an event, with examples from the model.
type outline struct {
	Name     string
	Examples []string
}

// Skeleton returns an adapter that speaks the protocol, and answers each action with an error until it is filled in.
func Skeleton(p *testgen.Planner, language Language) ([]byte, error) {
	var data struct {
		Machine, Reset string
		Calls, Events  []outline
	}
	data.Machine, data.Reset = oneLine(p.Space.Signature.Name), oneLine(string(harness.Encode(p.Space.Starts[0].Reset())))
	type request struct {
		name  string
		event bool
	}
	edges, listed := map[request][]*testgen.Edge{}, map[request]bool{}
	for _, e := range p.Edges {
		edges[request{e.Name, e.Event}] = append(edges[request{e.Name, e.Event}], e)
	}
	for _, action := range p.Space.Signature.Actions {
		list, r := &data.Calls, request{testgen.RequestOf(action), action.Event}
		if action.Event {
			list = &data.Events
		}
		if !listed[r] {
			listed[r], *list = true, append(*list, outline{r.name, examples(edges[r])})
		}
	}
	parsed, err := texttemplate.New("").Funcs(texttemplate.FuncMap{"quote": jsonString}).Parse(template(language.template))
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, data)
	return text.Bytes(), err
}

// examples shows one reply for each rule or scenario of a request, and for each refusal.
func examples(edges []*testgen.Edge) (lines []string) {
	const most = 6
	shown := map[string]bool{}
	plain := func(pattern string) []byte {
		if !harness.HasMarks(pattern) {
			return []byte(pattern)
		}
		return harness.Encode(harness.Fill(harness.Decode([]byte(pattern)), func(ids.ID) any { return "ID" }))
	}
	for _, e := range edges {
		kind := harness.Answer(e.Refused, strings.Join(e.Labels, " "))
		if shown[kind] || len(lines) == most {
			continue
		}
		reply := harness.Reply{OK: !e.Refused, Result: plain(e.Result)}
		if shown[kind] = true; e.Refused {
			reply.Refused = new("WHY")
		}
		line := string(plain(e.Args)) + " -> " + string(harness.Encode(reply))
		if e.Event {
			line = string(harness.Encode(harness.Event{Action: e.Name, Args: plain(e.Args), Result: plain(e.Result)}))
		}
		lines = append(lines, oneLine(line))
	}
	return lines
}
