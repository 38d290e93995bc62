package convert

import "github.com/shardgen/shardgen/runtime/layout"

// listCoder widens a list or a set to one that takes no fewer items. [Automatic] compares their items.
type listCoder struct{}

func (listCoder) widens(from, to *layout.Field) bool {
	return to.Type == from.Type && to.Max >= from.Max
}

func (listCoder) convert(v layout.Value, from, to *layout.Field) layout.Value {
	items := make([]layout.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = convertField(item, from.Item(), to.Item())
	}
	return layout.Value{Items: items}
}
