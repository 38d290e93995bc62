package schema

import (
	"math"
	"math/big"
	"regexp"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

type decimalCoder struct{}

func (decimalCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"decimal": 0}, settings: []string{"min", "max", "places"}}
}

func (decimalCoder) read(f *fieldDecl, s *fieldSettings) {
	if s.Get("min") == nil || s.Get("max") == nil || s.Get("places") == nil {
		s.reportMissing("min, max and places", "min: -90, max: 90, places: 5")
		return
	}
	places, ok := s.Get("places").Int("places", 0, maxPlaces)
	if !ok {
		return
	}
	lo, loOK := readScaled(s.Get("min"), "min", places)
	hi, hiOK := readScaled(s.Get("max"), "max", places)
	f.layout.Places = int(places)
	if loOK && hiOK {
		setRange(f, s.Get("max"), lo, hi)
	}
}

func (decimalCoder) describe(f *layout.Field, _ lockNames) string { return "decimal from " + f.Range() }

func (decimalCoder) goType(*layout.Field, goNames) string { return "float64" }

var decimalNumber = regexp.MustCompile(`^[-+]?((0|[1-9][0-9_]{0,40})(\.[0-9]{0,40})?|\.[0-9]{1,40})([eE][-+]?[0-9]{1,2})?$`)

// readScaled returns a number times 10^places, with no float in between.
func readScaled(n *source.Node, what string, places int64) (int64, bool) {
	if !decimalNumber.MatchString(n.Text) {
		n.Errorf("%s must be a number, written like -90 or 0.25, not %s", what, source.Quote(n.Text))
		return 0, false
	}
	x, _ := new(big.Rat).SetString(strings.ReplaceAll(n.Text, "_", ""))
	x.Mul(x, big.NewRat(int64(math.Pow10(int(places))), 1))
	switch {
	case !x.IsInt():
		n.Errorf("%s %s has more than %d decimal places; round it, or raise places", what, n.Text, places)
	case x.Num().CmpAbs(big.NewInt(maxDecimal)) > 0:
		n.Errorf("%s %s with %d places has more than the 15 digits that a float64 keeps; lower one of them, or use an integer", what, n.Text, places)
	default:
		return x.Num().Int64(), true
	}
	return 0, false
}
