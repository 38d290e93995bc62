package plan

type setModel struct{ hashed }

func newSetModel(s *subject) model { return setModel{newHashed(s)} }

func (m setModel) typical() (typicalEntries, error) { return m.typicalKeys(), nil }

func (m setModel) rivals(entries population) []Plain { return []Plain{m.inOneSet(entries)} }
