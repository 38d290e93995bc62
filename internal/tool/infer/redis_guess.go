package infer

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An Unsuited is the error for keys that no collection would hold.
type Unsuited string

func (e Unsuited) Error() string { return string(e) }

// guess is for the type that most keys have.
func (s *keysStudy) guess() (*Guess, error) {
	if s.types == nil {
		return nil, Unsuited(fmt.Sprintf("%q: the keys have gone", s.From))
	}
	t := slices.MaxFunc(s.types, func(a, b *typeStudy) int {
		return cmp.Or(cmp.Compare(a.entries, b.entries), cmp.Compare(a.redisType, b.redisType))
	})
	if t.refusal != nil {
		return nil, Unsuited(t.refusal.Error())
	}
	g := &Guess{Keys: s.From, Rows: t.entries, Kind: layout.Map, Fields: []Field{}, Adopt: s.Selection, kept: t.kept, dates: s.Dates}
	if s.single != source.List {
		g.Key = s.keyOf(t)
	}
	s.chooseValue(g, t)
	s.leaveOutOthers(g, t)
	t.chooseTTL(g)
	if err := g.finish(t.study, TopicOfKeys(s.From)); err != nil {
		return nil, Unsuited(fmt.Sprintf("%q: %v", s.From, err))
	}
	return g, nil
}

func (s *keysStudy) keyOf(t *typeStudy) Field {
	parts := make([]Field, len(t.key))
	for i, c := range t.key {
		parts[i] = c.key()
		if s.keyType.IsComposite() {
			parts[i].Column = s.keyType.Parts()[i].Name
		}
	}
	odd := t.separated
	if last := t.key[len(t.key)-1]; last.outliers.exist() && s.pattern.HasKey {
		odd = last.outliers.at.key
	}
	if odd != "" && (t.plain > 0 || t.separated == "") {
		t.warnf(place{key: odd}, "this key is unlike others that match; if it is no entry, leave it and its like out with --exclude PATTERN")
	}
	return keyFrom(parts)
}

// chooseValue sets the kind, and the fields or the value.
func (s *keysStudy) chooseValue(g *Guess, t *typeStudy) {
	if s.single == source.List {
		g.Kind = layout.List
	}
	switch t.redisType {
	case source.None:
		g.Kind = layout.Set
	case source.Hash:
		t.chooseFields(g, t.hash)
		slices.SortFunc(g.Fields, func(a, b Field) int { return cmp.Compare(a.Column, b.Column) }) // A HASH has no order.
		slices.Sort(g.RepeatsKey)
	case source.List:
		g.Value = new(t.items.field("list"))
		g.Value.Seen = "a LIST, to whose end Push appends as RPUSH does, of " + g.Value.Seen
	case source.Set:
		g.Value = new(t.items.setField())
	case source.String, source.ZSet:
		s.chooseForStrings(g, t)
	}
}

func (s *keysStudy) chooseForStrings(g *Guess, t *typeStudy) {
	const exactBits = 53 // of a score
	c := t.value
	_, width, isInteger := c.number.integer()
	switch {
	case s.single == source.ZSet && isInteger && width <= exactBits:
		g.Kind = layout.Ranking
	case c.hasOnly(tabular.Object) && c.object.objection() == "":
		t.chooseFields(g, c.object)
	default:
		g.Value = new(c.field(c.cells))
	}
}

// setField is a set if the members are integers, whose width a set does not pay for. Otherwise it is a list.
func (l *list) setField() Field {
	typ, _, isInteger := l.items.number.integer()
	if !isInteger || l.items.blanks > 0 || l.items.spelled.respelled {
		return l.field("list")
	}
	f := l.field("set")
	f.Item.Type = typ + "64"
	f.Item.bytes = binary.MaxVarintLen64
	return f
}

// chooseFields leaves out the members that only repeat the key. Among a few entries, that could be chance.
func (t *typeStudy) chooseFields(g *Guess, r *record) {
	const enough = 3
	var repeaters []int
	for i, name := range r.names {
		folded := tabular.Fold(name)
		namesKey := strings.HasSuffix(folded, "id") || strings.HasSuffix(folded, "key") || strings.HasSuffix(folded, "name")
		if t.agreement[name] != 0 && (t.entries >= enough || namesKey) && len(repeaters) < len(r.names)-1 && len(repeaters) < keytype.MaxParts {
			repeaters = append(repeaters, i)
			g.RepeatsKey = append(g.RepeatsKey, name)
		}
	}
	g.Fields = r.fields(repeaters...)
	g.isDocument = true
}

// leaveOutOthers excludes by name a few keys of another type, and warns of any.
func (s *keysStudy) leaveOutOthers(g *Guess, t *typeStudy) {
	for _, other := range s.types {
		at := place{key: other.examples[0]}
		switch {
		case other == t:
		case other.entries > maxExamples:
			t.warnf(at, "this is one of %d keys of the type %s, and the schema is for those of the type %s; leave them out with --exclude PATTERN",
				other.entries, other.redisType, t.redisType)
		default:
			t.warnf(at, "this is a %s, and the schema is for keys of the type %s, so it is left out", other.redisType, t.redisType)
			for _, name := range other.examples {
				g.Adopt.Exclude = append(slices.Clip(g.Adopt.Exclude), source.Escape(name))
			}
		}
	}
}

var hasNoPlural = regexp.MustCompile(`(s|data|[^e]ed|ing|\d)$`)

// TopicOfKeys returns the prefix for the collection of a pattern: its words, in the plural. No Redis key of the
// collection starts as the source's keys do, so deleting the source by its pattern does not delete the collection.
func TopicOfKeys(pattern string) string {
	beforeStars, literal := source.Literals(pattern)
	topic := identifier(strings.ToLower(literal), "data")
	if beforeStars != nil && !hasNoPlural.MatchString(topic) {
		topic = plural(topic)
	}
	start, _, _ := strings.Cut(literal, " ")
	if start != "" && (strings.HasPrefix(topic+":", start) || strings.HasPrefix(start, topic+":")) && beforeStars != nil {
		return "compact_" + topic
	}
	return topic
}
