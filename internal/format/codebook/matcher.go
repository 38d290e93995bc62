package codebook

import (
	"slices"
	"strings"
)

// matcher finds all the phrases that end at each byte of a text, in one pass. It is an Aho-Corasick automaton: a
// trie of the phrases, in which each state also links to its longest proper suffix that is a state.
//
// The trie is a double array, so that a step reads one place in memory. The child of a state for the byte c is at
// the index base+c, provided that the state there names that base. The root has a child for every byte. A state
// without children has the base and the fallback of its fallback, which saves a step.
type matcher struct {
	states  []state
	phrases []phraseEnd
}

// root is the state for no bytes.
const root int32 = 0

// none stands for no state, or for no phrase.
const none = -1

type state struct {
	base     int32
	under    int32 // the base of its parent, or none for a free place and for the root
	fallback int32 // the longest proper suffix
	phrase   int16 // the longest that ends here, or none
	gain     int16 // of that phrase, or of a literal byte
}

// phraseEnd chains the phrases that end at the same byte.
type phraseEnd struct {
	length int16
	suffix int16 // the longest phrase that is a proper suffix, or none
	gain   int16
}

// next returns the state after one more byte.
func (m *matcher) next(from int32, c byte) int32 {
	for {
		s := &m.states[from]
		if child := s.base + int32(c); m.states[child].under == s.base {
			return child
		}
		from = s.fallback
	}
}

// node is a state whose children are yet to be placed.
type node struct {
	state int32
	depth int
	below []int16 // the longer phrases that start with it, in the order of their texts
}

// matcherBuilder places the states breadth first, so that every suffix of a state is complete before the state is.
type matcherBuilder struct {
	matcher
	book  *Book
	texts []string
	queue []node
	bases []bool // whether a state has that base
	// searchFrom has, for each byte, the lowest base at which a child for that byte might find room.
	searchFrom [256]int32
}

func newMatcher(book *Book) *matcher {
	texts := book.phrases
	b := &matcherBuilder{book: book, texts: texts}
	b.phrases = make([]phraseEnd, len(texts))
	b.reserve(0)
	sorted := make([]int16, len(texts))
	for i := range sorted {
		sorted[i] = int16(i)
	}
	slices.SortFunc(sorted, func(i, j int16) int { return strings.Compare(texts[i], texts[j]) })
	b.queue = []node{{state: root, below: sorted}}
	for len(b.queue) > 0 {
		n := b.queue[0]
		b.queue = b.queue[1:]
		b.placeChildren(n)
	}
	return &matcher{states: b.states, phrases: b.phrases}
}

// reserve makes room for every child that a state with some base could be asked for.
func (b *matcherBuilder) reserve(base int32) {
	for len(b.states) < int(base)+256 {
		b.states = append(b.states, state{under: none, phrase: none, gain: gain(1, 1)})
		b.bases = append(b.bases, false)
	}
}

func (b *matcherBuilder) placeChildren(n node) {
	labels := b.labels(n)
	if len(labels) == 0 {
		s := &b.states[n.state]
		s.base = b.states[s.fallback].base
		s.fallback = b.states[s.fallback].fallback
		return
	}
	base := b.findBase(labels)
	b.states[n.state].base = base
	rest := n.below
	for _, label := range labels {
		count := 0
		for count < len(rest) && b.texts[rest[count]][n.depth] == label {
			count++
		}
		b.addChild(n, label, rest[:count])
		rest = rest[count:]
	}
}

// labels returns the bytes for which a node has a child, in order.
func (b *matcherBuilder) labels(n node) (labels []byte) {
	if n.state == root {
		for c := range 256 {
			labels = append(labels, byte(c))
		}
		return labels
	}
	for _, phrase := range n.below {
		labels = append(labels, b.texts[phrase][n.depth])
	}
	return slices.Compact(labels)
}

// findBase takes a new base at which the place for every label is free. Never to search a stretch twice for one label
// leaves a few places empty, and keeps the time linear.
func (b *matcherBuilder) findBase(labels []byte) int32 {
	base := max(b.searchFrom[labels[0]], 1) // No child may take the place of the root.
	for {
		b.reserve(base)
		taken := func(label byte) bool { return b.states[base+int32(label)].under != none }
		if !b.bases[base] && !slices.ContainsFunc(labels, taken) {
			b.bases[base] = true
			b.searchFrom[labels[0]] = base
			return base
		}
		base++
	}
}

// addChild places the child of a node for a label, given the phrases that start with that child.
func (b *matcherBuilder) addChild(parent node, label byte, phrases []int16) {
	child := node{state: b.states[parent.state].base + int32(label), depth: parent.depth + 1, below: phrases}
	s := state{under: b.states[parent.state].base, fallback: root}
	if parent.state != root {
		s.fallback = b.next(b.states[parent.state].fallback, label)
	}
	s.phrase = b.states[s.fallback].phrase
	s.gain = b.states[s.fallback].gain
	if len(phrases) > 0 && len(b.texts[phrases[0]]) == child.depth {
		own := phrases[0]
		s.gain = gain(child.depth, b.book.CodeSize(int(own)))
		b.phrases[own] = phraseEnd{length: int16(child.depth), suffix: s.phrase, gain: s.gain}
		s.phrase = own
		child.below = phrases[1:]
	}
	b.states[child.state] = s
	b.queue = append(b.queue, child)
}
