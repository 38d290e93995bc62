package layout

import "github.com/google/uuid"

// uuidCoder stores a UUID as 16 bytes.
type uuidCoder struct{ bytesCoder }

func (uuidCoder) validate(f *Field) error {
	return validateWidth(f, 128, 128)
}

func (uuidCoder) format(_ *codecField, v *Value, _ uint64) string {
	var id uuid.UUID
	copy(id[:], v.Bytes)
	return id.String()
}

func (uuidCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	id, err := uuid.Parse(text)
	return Value{Bytes: string(id[:])}, parseError(err, text, "a UUID")
}
