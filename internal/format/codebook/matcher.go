package codebook

import (
	"slices"
	"strings"
)

// matcher finds all the phrases that end at each byte of a text, in one pass. It is an Aho-Corasick automaton: a
// trie of the phrases, in which each state also links to its longest proper suffix that is a state.
//
// The trie is a double array, so that a step reads one place in memory. The child of a state for the byte c is at
// the index base+c, provided that the state there names it as its parent.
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
	parent   int32 // or none for a free place, and for the root
	fallback int32 // the longest proper suffix
	phrase   int16 // the longest that ends here, or none
}

// phraseEnd chains the phrases that end at the same byte.
type phraseEnd struct {
	length int16
	suffix int16 // the longest phrase that is a proper suffix, or none
}

// next returns the state after one more byte.
func (m *matcher) next(from int32, c byte) int32 {
	for {
		s := &m.states[from]
		if child := s.base + int32(c); m.states[child].parent == from {
			return child
		}
		if from == root {
			return root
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
	texts []string
	queue []node
	// searchFrom has, for each byte, the lowest base at which a child for that byte might find room.
	searchFrom [256]int32
}

func newMatcher(texts []string) *matcher {
	b := &matcherBuilder{texts: texts}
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
		b.states = append(b.states, state{parent: none, phrase: none})
	}
}

func (b *matcherBuilder) placeChildren(n node) {
	if len(n.below) == 0 {
		return
	}
	var labels []byte
	var groups [][]int16
	start := 0
	for i, phrase := range n.below {
		label := b.texts[phrase][n.depth]
		if i+1 == len(n.below) || b.texts[n.below[i+1]][n.depth] != label {
			labels = append(labels, label)
			groups = append(groups, n.below[start:i+1])
			start = i + 1
		}
	}
	b.states[n.state].base = b.findBase(labels)
	for i, label := range labels {
		b.addChild(n, label, groups[i])
	}
}

// findBase returns a base at which the place for every label is free. Never to search a stretch twice for one label
// leaves a few places empty, and keeps the time linear.
func (b *matcherBuilder) findBase(labels []byte) int32 {
	base := max(b.searchFrom[labels[0]], 1) // No child may take the place of the root.
	for {
		b.reserve(base)
		taken := func(label byte) bool { return b.states[base+int32(label)].parent != none }
		if !slices.ContainsFunc(labels, taken) {
			b.searchFrom[labels[0]] = base
			return base
		}
		base++
	}
}

// addChild places the child of a node for a label, given the phrases that start with that child.
func (b *matcherBuilder) addChild(parent node, label byte, phrases []int16) {
	child := node{state: b.states[parent.state].base + int32(label), depth: parent.depth + 1, below: phrases}
	s := state{parent: parent.state, fallback: root}
	if parent.state != root {
		s.fallback = b.next(b.states[parent.state].fallback, label)
	}
	s.phrase = b.states[s.fallback].phrase
	if own := phrases[0]; len(b.texts[own]) == child.depth {
		b.phrases[own] = phraseEnd{length: int16(child.depth), suffix: s.phrase}
		s.phrase = own
		child.below = phrases[1:]
	}
	b.states[child.state] = s
	b.queue = append(b.queue, child)
}
