package survey

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/tool/source"
)

// namesOf makes 500 names of each form. In a form, %d is a number, %u a UUID, %w a word and %p a name with punctuation.
func namesOf(forms []string) (keys []key) {
	r := rand.New(rand.NewPCG(1, 2))
	word := func() (w string) {
		for range 4 + r.IntN(5) {
			w += string(rune('g' + r.IntN(20)))
		}
		return w
	}
	seen := map[string]bool{}
	for _, form := range forms {
		for i := range 500 {
			name := strings.NewReplacer("%d", fmt.Sprint(i*7), "%u", uuid.NewSHA1(uuid.Nil, []byte(word())).String(), "%w", word(),
				"%p", word()+[]string{"", "-dev", "1.2-3", ".so", ":" + word()}[r.IntN(5)]).Replace(form)
			if !seen[name] {
				seen[name] = true
				keys = append(keys, key{name: name})
			}
		}
	}
	return keys
}

func TestNamesAreGroupedIntoPatterns(t *testing.T) {
	for forms, want := range map[string]string{
		"user:%d user:%d:friends session:%u": "session:* user:* user:*:friends",
		"user:%w user:%w:cart":               "user:* user:*:cart",
		"pkg:%p":                             "pkg:*",
		"cap:%d:%d":                          "cap:*:*",
		"cap:%d:%w":                          "cap:*",
		"api:v1:%d api:v2:%d":                "api:v1:* api:v2:*",
		":1:views:%w":                        ":1:views:*",
		"cart:{%d}:items {%w}:seen":          "cart:{*}:items {*}:seen",
		"user%d order%d":                     "order* user*",
		"sess_%u img/%d user.%d.age":         "img/* sess_* user.*.age",
		"mail:%w@example.com":                "mail:*",
		"%u config":                          "* config",
		"stats:visits stats:scores a*b":      `a\*b stats:scores stats:visits`,
	} {
		groups := byPattern(namesOf(strings.Fields(forms)))
		if got := strings.Join(slices.Sorted(maps.Keys(groups)), " "); got != want {
			t.Errorf("%s: got %.200s, want %s", forms, got, want)
		}
	}
}

// Every key is in one group, whose pattern it matches.
func FuzzPatterns(f *testing.F) {
	f.Add("a:1 a:2 a:x:{3} a:\\*:{field} b.1.c b.2.c u1 u2 u3 u4 u5 ::")
	f.Fuzz(func(t *testing.T, text string) {
		var keys []key
		for name := range strings.SplitSeq(text, " ") {
			keys = append(keys, key{name: name})
		}
		grouped := 0
		for pattern, group := range byPattern(keys) {
			grouped += len(group)
			for _, k := range group {
				if !source.Matcher(pattern)(k.name) {
					t.Errorf("%q is under %q", k.name, pattern)
				}
			}
		}
		if grouped != len(keys) {
			t.Errorf("%d of %d keys are in a group", grouped, len(keys))
		}
	})
}
