package plan

import (
	"strings"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// plainItems is the memory of a Redis LIST or SET that holds an entry's items as text.
func (s *subject) plainItems(e store.Entry) (float64, error) {
	texts, err := s.entryType.Texts(e.Value)
	if err != nil || texts[0] == "" {
		return 0, err
	}
	items, err := tabular.Member{Text: texts[0]}.Items(s.entryType.BareList().Max)
	var compact, loose, width float64
	allIntegers := true
	for _, item := range items {
		compact += packed(item.Text)
		loose += textOf(item.Text)
		n, isInteger := integer(item.Text)
		width = max(width, intsetWidth(n))
		allIntegers = allIntegers && isInteger
	}
	count := float64(len(items))
	if s.entryType.BareList().Type == layout.ListOf {
		return listValue(count, compact/max(count, 1)), err
	}
	return setValue(count, width*oneIf(allIntegers), loose), err
}

// inItemsEach is the rival that keeps each entry in a LIST or a SET of its own.
func (s *subject) inItemsEach(entries population) Plain {
	stored := keys{count: entries.n, bytes: entries.n * entries.mean(ownItems), expire: s.TTL > 0 || s.Retention > 0}
	return Plain{"a " + strings.ToUpper(string(s.entryType.BareList().Type)) + " each", whole(stored.total())}
}
