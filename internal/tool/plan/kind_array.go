package plan

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

type arrayModel struct{ ranged }

func newArrayModel(s *subject) model {
	return arrayModel{ranged{subject: s, bitsEach: 8 * float64(s.Layout.Value.Size())}}
}

func (m arrayModel) typical() (typicalEntries, error) { return m.typicalRecords() }

func (m arrayModel) rivals(entries population) []Plain { return m.recordRivals(entries) }

func (m arrayModel) warnings(o *outcome) []string {
	return append(m.idWarnings(o, layout.Map), newAdviser(o).savingWarning())
}
