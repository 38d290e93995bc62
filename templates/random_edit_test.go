package templates_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/schema"
)

var (
	versionSetting = regexp.MustCompile(`version: \d+`)
	integerField   = regexp.MustCompile(`\{type: u?int\d+`)
	enumBits       = regexp.MustCompile(`(?m)^    bits: \d+`)
	enumName       = regexp.MustCompile(`(?m)^  (\S+):\n(?: +#.*\n)*    bits:`)
	plainField     = regexp.MustCompile(`(?m)^      \S+: \{type: (bool|uuid)\}\n`)
	trailingNumber = regexp.MustCompile(`\d+$`)
)

// evolved takes a schema that is in its folder through three more versions. The first only widens, and
// the others also narrow, drop fields and replace an enum. It passes over an edit that is refused.
func evolved(t *testing.T, m *gotest.Module, dir string, s *model.Schema, seed uint64) *model.Schema {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	text := m.Read(dir + "/s.yaml")
	for round := range 3 {
		edited := editSchema(random, text, round > 0)
		m.Write(dir+"/"+s.LockName, string(s.Lock))
		m.Write(dir+"/s.yaml", edited)
		if next, err := schema.Load(m.File(dir + "/s.yaml")); err == nil {
			s, text = next, edited
		} else if !placedProblems.MatchString(err.Error()) {
			t.Fatalf("an edit of seed %d is refused with no position: %v", seed, err)
		}
	}
	return s
}

func editSchema(random *rand.Rand, text string, breaking bool) string {
	resize := func(pattern *regexp.Regexp, limit int) {
		text = changeNumbers(text, pattern, func(n int) int {
			if breaking && random.IntN(3) == 0 {
				return 2 + random.IntN(limit-1)
			}
			return min(limit, n+random.IntN(10))
		})
	}
	resize(integerField, 64)
	resize(enumBits, 32)
	text = changeNumbers(text, versionSetting, func(n int) int { return n + 1 })
	if !breaking {
		return text
	}
	if field := plainField.FindString(text); random.IntN(2) == 0 {
		text = strings.Replace(text, field, "", 1)
	}
	enums := enumName.FindAllStringSubmatch(text, -1)
	name := enums[random.IntN(len(enums))][1]
	return regexp.MustCompile(` `+name+`([:,}\n])`).ReplaceAllString(text, " "+name+"Next$1")
}

func changeNumbers(text string, pattern *regexp.Regexp, change func(int) int) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		digits := trailingNumber.FindString(match)
		n, _ := strconv.Atoi(digits) // the pattern ends in a few digits
		return strings.TrimSuffix(match, digits) + strconv.Itoa(change(n))
	})
}

var demandedMethod = regexp.MustCompile(`It is needed since .*\nvar \S+ interface \{\n\t(\S+\(.*\)) \((.*), error\)\n\} = (\S+)\{\}`)

// converters writes each method that the generated code demands, as a user would copy it from there.
func converters(pkg, generated string) string {
	var methods strings.Builder
	for _, m := range demandedMethod.FindAllStringSubmatch(generated, -1) {
		fmt.Fprintf(&methods, "func (%s) %s (v %s, err error) { return }\n", m[3], m[1], m[2])
	}
	head := "package " + pkg + "\n"
	for name, path := range map[string]string{
		"time.Time": "time", "uuid.UUID": "github.com/google/uuid", "netip.Addr": "net/netip", "json.RawMessage": "encoding/json",
		"shard.Optional": "github.com/shardgen/shardgen/runtime/shard",
	} {
		if strings.Contains(methods.String(), name) {
			head += fmt.Sprintf("import %q\n", path)
		}
	}
	return head + methods.String()
}
