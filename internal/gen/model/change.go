package model

// Effect says what a change affects.
type Effect string

// The effects. Only the first two break anything.
const (
	BreaksCallers Effect = "breaks_callers" // code that compiled may not, or may see other labels
	BreaksData    Effect = "breaks_data"    // what is stored is misread, refused, lost or left behind
	NeedsMove     Effect = "needs_move"     // stores stay usable, and Migrate or Reshard brings them up to date
	Safe          Effect = "safe"
)

// Change is one difference between two states of a schema.
type Change struct {
	Effect  Effect `json:"effect"`
	Subject string `json:"subject"` // field "lat" of City
	Old     string `json:"old"`
	New     string `json:"new"`
	Detail  string `json:"detail,omitempty"` // how two layouts differ
	Remedy  string `json:"remedy,omitempty"` // only a safe change may have none
}

// Breaks reports whether someone must act before the change is merged.
func (c Change) Breaks() bool { return c.Effect == BreaksCallers || c.Effect == BreaksData }

func (c Change) String() string {
	text := c.Subject + ": was " + c.Old + ", now " + c.New
	if c.Detail != "" {
		text += " (" + c.Detail + ")"
	}
	if c.Remedy != "" {
		text += "; " + c.Remedy
	}
	return text
}
