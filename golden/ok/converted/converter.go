package converted

import "fmt"

// V2ToV3 has no reverse.
func (MembersConverter) V2ToV3(old MembersV2Value) (MembersV3Value, error) {
	next := MembersV3Value{Country: old.Country, State: old.State, Weight: old.Weight, Note: old.Note}
	switch old.Grade {
	case 0:
	case MembersV2GradeGold:
		next.Grade = 10
	case MembersV2GradeSilver:
		next.Grade = 5
	default:
		return next, fmt.Errorf("the grade %s has no number", old.Grade)
	}
	return next, nil
}

// V3ToV4 turns pounds into kilograms.
func (MembersConverter) V3ToV4(old MembersV3Value) (Member, error) {
	return Member{Country: old.Country, State: old.State, Grade: old.Grade, Weight: float64(old.Weight) * 0.4536, Note: old.Note}, nil
}

// V1ToV2 refers to the collection's own descriptor, which must make no initialization cycle.
func (ScoresConverter) V1ToV2(old ScoresV1Value) (float32, error) {
	_ = OpenScores
	return float32(old), nil
}

// V2ToV1 may round: the runtime refuses a value that does not come back the same.
func (ScoresConverter) V2ToV1(score float32) (ScoresV1Value, error) { return ScoresV1Value(score), nil }
