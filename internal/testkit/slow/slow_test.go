package slow

import "testing"

func TestTheVariableDecides(t *testing.T) {
	for value, want := range map[string]bool{"": false, "0": false, "1": true} {
		t.Setenv(Variable, value)
		ran := false
		t.Run("with "+value, func(t *testing.T) {
			Test(t)
			ran = true
		})
		full := Size("quick", "full") == "full"
		if ran != want || full != want {
			t.Errorf("with %q, a slow test ran: %t, and the size is full: %t; want %t", value, ran, full, want)
		}
	}
}
