package plan

type mapModel struct{ hashed }

func newMapModel(s *subject) model { return mapModel{newHashed(s)} }

func (m mapModel) typical() (typicalEntries, error) { return m.typicalRecords() }

func (m mapModel) rivals(entries population) []Plain { return m.recordRivals(entries) }
