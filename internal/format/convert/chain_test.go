package convert_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

var (
	u8, u16 = sized(layout.Uint, 8), sized(layout.Uint, 16)
	note    = upTo(layout.String, 20)
)

func TestAddedFieldsAreZeroAndDroppedOnesKept(t *testing.T) {
	l := newLineage(t, version(2, withID(4, u8), withID(1, u16)), layout.Earlier{Layout: version(1, u8, u8, note)})
	l.wantUp("1|2|old", "0|1")
	l.wantDown("0|9", "1|2|old", "9|2|old")
	l.wantDown("0|9", "-", "9|0|")
	l.wantPending("5|9", "f4 would be lost")

	if got, err := l.Down(encode(t, l.latest, "0|9"), convert.ID(l.oldest), []byte{1}); err != nil || string(got) != "\x09\x00" {
		t.Errorf("over a damaged record: got %x, %v", got, err)
	}
	if _, err := l.Up([]byte{1}, convert.ID(l.oldest), l.Latest()); !errors.Is(err, fault.ErrCorrupt) {
		t.Errorf("Up of a damaged record: got %v", err)
	}
}

func TestDroppedChildIsKeptOnlyUnderItsParent(t *testing.T) {
	v1 := layout.Earlier{Layout: version(1, state(2), country(4), u8)}
	l := newLineage(t, version(2, withID(2, country(4)), withID(3, u8)), v1)
	l.wantDown("US|2", "TX|US|1", "TX|US|2")
	l.wantDown("CA|2", "TX|US|1", "|CA|2")

	newLineage(t, version(2, withID(3, u8)), v1).wantDown("2", "TX|US|1", "TX|US|2")
}

func TestVersionsChain(t *testing.T) {
	v1, v2 := version(1, u8, u8, note), version(2, u16, withID(3, note), withID(4, u8))
	l := newLineage(t, version(3, sized(layout.Int, 20), withID(4, u8)), layout.Earlier{Layout: v1}, layout.Earlier{Layout: v2})
	l.wantUp("255|2|x", "255|0")
	l.wantDown("7|0", "1|2|x", "7|2|x")
	l.wantPending("256|0", "layout v1")
	l.wantPending("7|1", "f4")

	l.oldest = v2
	l.wantDown("256|1", "1|x|2", "256|x|1")
	l.wantPending("-1|0", "layout v2")
}

var errOdd = errors.New("it is odd")

// halved is a step to version(2, u8) that halves the first field and drops the second.
func halved() layout.Earlier {
	return layout.Earlier{
		Layout: version(1, u8, u8), Manual: true,
		Up: func(old []byte) ([]byte, error) {
			if old[0]%2 == 1 {
				return nil, errOdd
			}
			return []byte{old[0] / 2}, nil
		},
		Down: func(record []byte) ([]byte, error) { return []byte{record[0] * 2, 0}, nil },
	}
}

func TestStepByHandWithAReverse(t *testing.T) {
	l := newLineage(t, version(3, u16), halved(), layout.Earlier{Layout: version(2, u8)})
	l.wantUp("8|3", "4")
	l.wantDown("5", "8|3", "10|3")
	l.wantDown("5", "7|3", "10|3")
	l.wantPending("128", "f1 would be lost") // The reverse wraps, and is not believed.

	_, err := l.Up([]byte{7, 0}, convert.ID(l.oldest), l.Latest())
	if !errors.Is(err, errOdd) || !strings.Contains(err.Error(), "from v1 to v2") {
		t.Errorf("a failing conversion: got %v", err)
	}
	if second := convert.ID(version(2, u8)); !l.ByHand(convert.ID(l.oldest), l.Latest()) || l.ByHand(second, l.Latest()) {
		t.Error("only the first step is by hand")
	}
}

func TestDroppedFieldIsNotKeptWhereItWouldChangeTheValue(t *testing.T) {
	sum := halved()
	sum.Up = func(old []byte) ([]byte, error) { return []byte{old[0]/2 + old[1]}, nil }
	newLineage(t, version(2, u8), sum).wantDown("5", "8|3", "10|0")
}

func TestStepByHandWithoutAReverse(t *testing.T) {
	step := halved()
	step.Down = nil
	l := newLineage(t, version(2, u8), step)
	l.wantUp("8|3", "4")
	l.wantPending("4", "no reverse")
	must(t, l.Runnable(convert.ID(l.oldest), l.Latest()))
}

func TestStepThatTheProgramLacks(t *testing.T) {
	l := newLineage(t, version(2, u8), layout.Earlier{Layout: version(1, u8, u8), Manual: true})
	_, err := l.Up([]byte{2, 0}, convert.ID(l.oldest), l.Latest())
	for _, err := range []error{err, l.Runnable(convert.ID(l.oldest), l.Latest())} {
		if !errors.Is(err, convert.ErrNeedsApplication) {
			t.Errorf("got %v", err)
		}
	}
}

func TestUnsetRecordOfAnArrayIsNeverConverted(t *testing.T) {
	step, v2 := halved(), version(2, u8)
	step.Layout.Kind, v2.Kind, step.Down = layout.Array, layout.Array, nil
	step.Up = func([]byte) ([]byte, error) { return []byte{9}, nil }
	l := newLineage(t, v2, step)
	l.wantUp("0|0", "0")
	l.wantUp("0|1", "9")
	l.wantDown("0", "0|1", "0|0")
}

func TestChainKeepsItsKeyType(t *testing.T) {
	v1 := version(1, u8)
	v1.Key = "string"
	_, err := convert.NewChain(&layout.Collection{Layout: version(2, u8), Earlier: []layout.Earlier{{Layout: v1}}})
	if err == nil || !strings.Contains(err.Error(), "another kind or key type") {
		t.Errorf("got %v", err)
	}
}
