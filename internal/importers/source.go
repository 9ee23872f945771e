package importers

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
)

// taggedComment matches a line from its start to a tag that opens a comment, in most languages.
var taggedComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?)(?://+!?|#+|/\*+|\(\*+|--|;+|%+|<!--|\{-|^\s*[*'])[ \t]*specloom:[ \t]`)
})

// maxQuoted bounds a quote, in lines. Each tag in a long comment would otherwise quote all the tags below it.
const maxQuoted = 30

// Tags adds a src for each comment `specloom: NAME`. It quotes the comment's line and, if that has no code, on to the next that has.
// Of more than maxQuoted lines it quotes the last, since it is the code that must not change unseen.
func (f *Found) Tags(src *diag.Source) {
	lines, codeBelow := linesOf(src), map[string]int{} // by the mark of a comment: the line that its latest tag is about
	for i, line := range lines {
		if !strings.Contains(line, "specloom:") {
			continue
		}
		found, names := taggedComment().FindStringSubmatch(line), tagsIn(line)
		if found == nil || names == nil {
			continue
		}
		last := i
		if strings.TrimSpace(found[1]) == "" {
			mark := strings.Fields(strings.Replace(line, "specloom:", " ", 1))[0]
			for last = max(i, codeBelow[mark]); last < len(lines)-1 && (last == i || !hasCode(lines[last], mark)); {
				last++
			}
			codeBelow[mark] = last
		}
		f.add(evidence.Artifact{Kind: evidence.Src, ID: src.Name + "#" + strings.Join(names, ","), Content: &evidence.Content{
			Language: language(src.Name), FilePath: src.Name, Meta: fmt.Sprintf("line %d", i+1),
			SrcCode: strings.TrimSpace(strings.Join(lines[max(i, last+1-maxQuoted):last+1], "\n")),
		}}, names)
	}
}

// hasCode reports whether a line is more than a comment with this mark, the rest of a block comment, or an annotation.
func hasCode(line, mark string) bool {
	line = strings.TrimSpace(line)
	return line != "" && !strings.HasPrefix(line, mark) && !strings.HasPrefix(line, "*/") && !strings.HasPrefix(line, "* ") && line[0] != '@'
}

func language(name string) string {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	return cmp.Or(map[string]string{
		"py": "python", "js": "javascript", "ts": "typescript", "rs": "rust", "rb": "ruby", "cs": "csharp", "kt": "kotlin", "ml": "ocaml",
		"hs": "haskell", "cc": "cpp", "hpp": "cpp", "h": "c", "sh": "shell", "ex": "elixir", "erl": "erlang", "sol": "solidity",
	}[extension], extension)
}
