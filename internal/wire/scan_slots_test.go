package wire

import (
	"strings"
	"testing"
)

func TestWhichPassesCoverASlot(t *testing.T) {
	t.Parallel()
	// A pass is a master's id, and its epoch and slots at the start and at the end.
	type pass struct{ id, before, after string }
	const (
		owner     = "1 0-9"
		source    = "1 0-9 [7->-b]"
		former    = "1 0-6 8-9"
		target    = "2 10 [7-<-a]"
		successor = "2 7 10"
	)
	for name, c := range map[string]struct {
		passes []pass
		want   bool
	}{
		"it stays":                     {[]pass{{"a", owner, owner}}, true},
		"it leaves":                    {[]pass{{"a", owner, former}}, false},
		"it leaves and comes back":     {[]pass{{"a", owner, "3 0-9"}}, false},
		"it starts to leave":           {[]pass{{"a", owner, source}}, false},
		"it arrives":                   {[]pass{{"b", target, successor}}, false},
		"it has arrived":               {[]pass{{"a", owner, former}, {"b", successor, successor}}, true},
		"the source, then the target":  {[]pass{{"a", owner, source}, {"b", target, target}}, true},
		"the target, then the source":  {[]pass{{"b", target, target}, {"a", source, source}}, false},
		"the source, then a bystander": {[]pass{{"a", source, source}, {"c", target, target}}, false},
		"the target changes":           {[]pass{{"a", "1 0-9 [7->-c]", source}, {"b", target, target}}, false},
	} {
		var covered coverage
		for _, p := range c.passes {
			parse := func(state string) *holding {
				epoch, slots, _ := strings.Cut(state, " ")
				return parseHolding("z :1@2 master - 0 0 9 connected 7\n" + p.id + " :3@4 myself,master - 0 0 " + epoch + " connected " + slots)
			}
			covered.add(master{}, parse(p.before), parse(p.after))
		}
		if covered.slots[7] != c.want {
			t.Errorf("%s: the slot is covered: %t", name, covered.slots[7])
		}
	}
}
