package app

import "fmt"

// V1ToV2 narrows the visits.
func (PlacesConverter) V1ToV2(old PlacesV1Value) (Place, error) {
	if old.Visits > 255 {
		return Place{}, fmt.Errorf("%d visits are too many", old.Visits)
	}
	return Place{Country: old.Country, State: old.State, Visits: uint8(old.Visits)}, nil
}

// V2ToV1 lets this package write to a store that has not migrated.
func (PlacesConverter) V2ToV1(p Place) (PlacesV1Value, error) {
	return PlacesV1Value{Country: p.Country, State: p.State, Visits: uint16(p.Visits)}, nil
}
