package source

import "slices"

// Object is a mapping whose keys come from a fixed set.
type Object struct {
	// Complete is false when some content went unread: a key that is missing may then have been meant.
	Complete bool

	what  string
	at    *Node
	pairs map[string]Pair
}

// Object reads n as a mapping with the given keys. A misspelled key is reported and then stands for
// its near match, so that nothing else is reported because of it. Missing keys are reported at owner.
func (n *Node) Object(owner *Node, what string, keys ...string) *Object {
	return n.AdvisedObject(owner, what, nil, keys...)
}

// AdvisedObject is Object with advice, by key, for keys that belong elsewhere.
func (n *Node) AdvisedObject(owner *Node, what string, advice map[string]string, keys ...string) *Object {
	before := n.report.Len()
	pairs := n.Pairs(what)
	o := &Object{Complete: n.report.Len() == before, what: what, at: owner, pairs: make(map[string]Pair, len(pairs))}
	var unknown []Pair
	for _, pair := range pairs {
		if slices.Contains(keys, pair.Key.Text) {
			o.pairs[pair.Key.Text] = pair
		} else {
			unknown = append(unknown, pair)
		}
	}
	for _, pair := range unknown {
		if advice := advice[pair.Key.Text]; advice != "" {
			pair.Key.Errorf("%s takes no %s: %s", what, pair.Key.Text, advice)
			continue
		}
		near := n.report.Nearest(pair.Key.Text, slices.Values(keys))
		if near == "" || o.Get(near) != nil {
			pair.Key.Errorf("unknown key %s in %s; it takes %s", Quote(pair.Key.Text), what, OneOf(keys))
			o.Complete = false
			continue
		}
		pair.Key.Errorf("unknown key %s in %s; did you mean %q?", Quote(pair.Key.Text), what, near)
		o.pairs[near] = pair
	}
	return o
}

// Get returns the value of a key, or nil.
func (o *Object) Get(key string) *Node { return o.pairs[key].Value }

// Key returns the key's own node, or nil.
func (o *Object) Key(key string) *Node { return o.pairs[key].Key }

// Need is Get for a key that must be there. The example is a value that it could have.
func (o *Object) Need(key, example string) *Node {
	value := o.Get(key)
	if value == nil && o.Complete {
		o.at.Errorf("%s needs %s, such as `%s: %s`", o.what, key, key, example)
	}
	return value
}
