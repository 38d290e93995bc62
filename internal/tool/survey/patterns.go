package survey

import (
	"regexp"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/source"
)

// A name is cut into segments at one separator. Names that agree so far are then told apart by their next segment. A
// segment stays in the pattern if it is a word that many of them have, and otherwise becomes a *.
const (
	separators = "/|.#_-" // of a name that has no colon

	// Among more words than these, a word must have its even share of the names.
	manyFirstWords = 300
	manyLaterWords = 30

	fewWords    = 4 // that each occur once are the names of single keys
	maxSegments = 12
)

var (
	idShape       = regexp.MustCompile(`(?i)^\{?(-?\d[\d.T-]*|[0-9a-f-]{16,}|\S+@\S+)\}?$`)
	numberedShape = regexp.MustCompile(`^(\{?[\pL_-]*)\d+(\}?)$`)
)

// A cursor is a key, part of whose name has been put in a pattern.
type cursor struct {
	key
	separator string
	rest      string
}

// A branch is the start of a pattern.
type branch struct {
	pattern  string
	segments int
	loose    bool // it ends in a * that stands for more than ids, and a separator
	endsInID bool // it ends in a * that stands for ids, and a separator
	names    int  // of all the branches that differ from this one only in that separator
}

// byPattern groups keys by the patterns of their names.
func byPattern(keys []key) map[string][]key {
	cursors := make([]cursor, len(keys))
	for i, k := range keys {
		cursors[i] = cursor{key: k, separator: separatorOf(k.name), rest: k.name}
	}
	groups := map[string][]key{}
	branch{names: len(keys)}.grow(cursors, groups)
	return groups
}

// separatorOf returns "" for a name that is one segment.
func separatorOf(name string) string {
	if strings.Contains(name, ":") {
		return ":"
	}
	if i := strings.IndexAny(name, separators); i >= 0 && !idShape.MatchString(name) {
		return name[i : i+1]
	}
	return ""
}

// next returns the next segment, and the separator after it unless it is the last.
func (c cursor) next(isLast bool) (segment, separator string, after cursor) {
	if c.separator == "" || isLast {
		return c.rest, "", c
	}
	segment, rest, found := strings.Cut(c.rest, c.separator)
	if !found {
		return segment, "", c
	}
	c.rest = rest
	return segment, c.separator, c
}

// grow adds the groups of the names that start with a branch.
func (b branch) grow(cursors []cursor, groups map[string][]key) {
	isLast := b.segments == maxSegments
	counts := map[string]int{}
	for _, c := range cursors {
		segment, _, _ := c.next(isLast)
		counts[segment]++
	}
	marks, onlyIDs := b.marksFor(counts)
	names := map[string]int{} // by mark
	for segment, n := range counts {
		names[marks[segment]] += n
	}

	further := map[branch][]cursor{}
	for _, c := range cursors {
		segment, separator, after := c.next(isLast)
		mark := marks[segment]
		next := b.with(mark, onlyIDs)
		if separator == "" {
			groups[next.pattern] = append(groups[next.pattern], c.key)
			continue
		}
		next.pattern += separator
		next.names = names[mark]
		further[next] = append(further[next], after)
	}
	for next, cursors := range further {
		next.grow(cursors, groups)
	}
}

// with adds a segment's mark. Two stars in a row are the parts of a composite key only if both stand for ids.
func (b branch) with(mark string, onlyIDs bool) branch {
	isStar := mark == "*"
	next := branch{pattern: b.pattern + mark, segments: b.segments + 1, loose: isStar && !onlyIDs, endsInID: isStar && onlyIDs}
	if isStar && (b.loose || b.endsInID && !onlyIDs) {
		next.pattern = b.pattern[:len(b.pattern)-1]
		next.loose = true
		next.endsInID = false
	}
	return next
}

// marksFor returns what each segment becomes in a pattern, and whether those that become a bare * are all ids.
func (b branch) marksFor(counts map[string]int) (marks map[string]string, onlyIDs bool) {
	many := manyLaterWords
	if b.segments == 0 {
		many = manyFirstWords
	}
	isCommon := func(names int) bool { return names*many >= b.names || len(counts) <= many && !b.loose }

	numbered := map[string]int{} // how many segments have each mark such as user*
	for segment := range counts {
		numbered[numberedMark(segment)]++
	}
	marks = map[string]string{}
	var rareWords []string
	hasIDs := false
	for segment, n := range counts {
		isID := idShape.MatchString(segment)
		switch mark := numberedMark(segment); {
		case mark != "*" && numbered[mark] > fewWords && isCommon(numbered[mark]):
			marks[segment] = mark
		case n > 1 && isCommon(n) && (!isID || len(counts) == 1):
			marks[segment] = source.Escape(segment)
		case isID:
			marks[segment] = "*"
			hasIDs = true
		default:
			marks[segment] = "*"
			rareWords = append(rareWords, segment)
		}
	}
	if len(rareWords) > fewWords || b.loose && !hasIDs {
		return marks, false
	}
	for _, word := range rareWords {
		marks[word] = source.Escape(word)
	}
	return marks, true
}

// numberedMark returns a mark such as user* for user12, or {*} for a hash tag. For any other segment it is a bare *.
func numberedMark(segment string) string {
	if match := numberedShape.FindStringSubmatch(segment); match != nil && match[1] != "-" {
		return match[1] + "*" + match[2]
	}
	if strings.HasPrefix(segment, "{") && strings.HasSuffix(segment, "}") {
		return "{*}"
	}
	return "*"
}
