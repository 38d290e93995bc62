package plan

type mapModel struct {
	shardModel
	subject *subject
}

func newMapModel(s *subject) model { return mapModel{newShardModel(s), s} }

func (m mapModel) typical() (typicalEntries, error) { return m.subject.typicalRecords() }

func (m mapModel) rivals(entries population) []Plain { return m.subject.recordRivals(entries) }
