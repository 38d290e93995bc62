package plan

type setModel struct {
	shardModel
	subject *subject
}

func newSetModel(s *subject) model { return setModel{newShardModel(s), s} }

func (m setModel) typical() (typicalEntries, error) { return m.subject.typicalKeys(), nil }

func (m setModel) rivals(entries population) []Plain { return []Plain{m.subject.inOneSet(entries)} }
