package source

import "gopkg.in/yaml.v3"

const (
	maxDepth   = 32
	maxAliased = 200_000 // nodes that aliases may add; long text counts as one for every 32 bytes

	tooDeep = "nested deeper than the limit of %d levels"
)

// resolver copies the library's tree into Nodes, following aliases under a budget.
type resolver struct {
	report  *Report
	file    *File
	open    map[*yaml.Node]bool // anchors being copied, to which an alias would be a cycle
	alias   *yaml.Node          // the outermost alias being followed
	aliased int
	stopped bool
}

func (r *resolver) document(root *yaml.Node) *Node {
	if n := r.node(root, 1); !r.stopped {
		return n
	}
	return nil
}

func (r *resolver) pos(y *yaml.Node) Pos { return Pos{r.file.Name, y.Line, y.Column} }

func (r *resolver) stop(y *yaml.Node, format string, args ...any) {
	if !r.stopped {
		r.report.Addf(r.pos(y), format, args...)
	}
	r.stopped = true
}

func (r *resolver) node(y *yaml.Node, depth int) *Node {
	n := &Node{Pos: r.pos(y), report: r.report, file: r.file}
	if r.alias != nil {
		r.aliased += 1 + (len(y.Value)+len(y.HeadComment))/32
		if r.aliased > maxAliased {
			r.stop(r.alias, "aliases expand to more than the limit of %d nodes", maxAliased)
		}
	}
	if depth > maxDepth {
		r.stop(y, tooDeep, maxDepth)
	}
	if y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!str" {
		r.stop(y, "the YAML tag %s has no meaning here; put text that starts with ! in quotes", Quote(y.Tag))
	}
	if r.stopped {
		return n
	}
	if y.Anchor != "" {
		r.open[y] = true
		defer delete(r.open, y)
	}
	switch y.Kind {
	case yaml.AliasNode:
		return r.follow(y, depth)
	case yaml.SequenceNode:
		n.Type = List
		for _, item := range y.Content {
			n.items = append(n.items, r.node(item, depth+1))
		}
	case yaml.MappingNode:
		n.Type = Mapping
		r.pairs(n, y, depth)
	case yaml.ScalarNode, yaml.DocumentNode: // the library never nests a document
		n.Text = y.Value
	}
	return n
}

func (r *resolver) follow(alias *yaml.Node, depth int) *Node {
	if r.open[alias.Alias] {
		r.stop(alias, "the alias *%s is inside its own anchor", alias.Value)
	}
	if r.alias == nil {
		r.alias = alias
		defer func() { r.alias = nil }()
	}
	return r.node(alias.Alias, depth)
}

// pairs fills a mapping. Its own keys win over merged ones, and an earlier merge over a later one.
func (r *resolver) pairs(n *Node, y *yaml.Node, depth int) {
	own := make(map[string]*Node, len(y.Content)/2)
	var merged []Pair
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := r.node(y.Content[i], depth+1)
		value := r.node(y.Content[i+1], depth+1)
		switch first := own[key.Text]; {
		case r.stopped:
			return
		case y.Content[i].Tag == "!!merge":
			merged = append(merged, mergedPairs(value)...)
		case key.Type != Scalar:
			key.Errorf("a key must be text, not %s", key.describe())
		case first != nil:
			key.Errorf("%s is given twice; the first is on line %d", Quote(key.Text), first.Pos.Line)
		default:
			own[key.Text] = key
			n.pairs = append(n.pairs, Pair{key, value})
		}
	}
	var inherited []Pair
	for _, pair := range merged {
		if own[pair.Key.Text] == nil {
			own[pair.Key.Text] = pair.Key
			inherited = append(inherited, pair)
		}
	}
	if inherited != nil {
		n.pairs = append(inherited, n.pairs...)
	}
}

func mergedPairs(value *Node) []Pair {
	var pairs []Pair
	for _, from := range value.OneOrMany() {
		pairs = append(pairs, from.Pairs("what << merges")...)
	}
	return pairs
}
