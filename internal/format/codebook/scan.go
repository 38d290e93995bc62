package codebook

// laneCount is how many parts of a text are scanned side by side. Each step waits for the memory of the step before
// it, and the processor spends that time on the other lanes.
const laneCount = 4

// lane is the scan of one part of a text, which starts at the root as if nothing came before it.
type lane struct {
	start, at, end int32
	state          int32
}

// scan sets states[i] to the state after text[i].
func (m *matcher) scan(states []int32, text []byte) {
	var lanes [laneCount]lane
	for i := range lanes {
		start := int32(len(text) * i / laneCount)
		lanes[i] = lane{start: start, at: start, end: int32(len(text) * (i + 1) / laneCount), state: root}
	}
	for steps := shortestRest(&lanes); steps > 0; steps = shortestRest(&lanes) {
		m.advance(&lanes, steps, states[:len(text)], text)
	}
	state := root
	for _, l := range lanes {
		state = m.join(l, state, states, text)
	}
}

func shortestRest(lanes *[laneCount]lane) int32 {
	rest := lanes[0].end - lanes[0].at
	for _, l := range lanes[1:] {
		rest = min(rest, l.end-l.at)
	}
	return rest
}

// advance takes some steps in each lane. A step is one turn of the loop in [matcher.next]. It has no branch, because
// whether a child exists cannot be predicted.
func (m *matcher) advance(lanes *[laneCount]lane, steps int32, states []int32, text []byte) {
	trie := m.states
	step := func(state, at int32) (int32, int32) {
		s := &trie[state]
		child := s.base + int32(text[at])
		exists := oneIf(trie[child].under == s.base)
		state = s.fallback + exists*(child-s.fallback)
		states[at] = state
		return state, at + exists
	}
	a, b, c, d := lanes[0], lanes[1], lanes[2], lanes[3] // Copies can stay in registers.
	for range steps {
		a.state, a.at = step(a.state, a.at)
		b.state, b.at = step(b.state, b.at)
		c.state, c.at = step(c.state, c.at)
		d.state, d.at = step(d.state, d.at)
	}
	*lanes = [laneCount]lane{a, b, c, d}
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

// join completes a lane, given the true state before it, and returns the state after it. What the lane found is
// right from the first byte at which it agrees with the true state.
func (m *matcher) join(l lane, state int32, states []int32, text []byte) int32 {
	for i := l.start; i < l.end; i++ {
		state = m.next(state, text[i])
		if i < l.at && states[i] == state {
			i = l.at - 1
			state = states[i]
		}
		states[i] = state
	}
	return state
}
