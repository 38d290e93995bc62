package keytype

// Codec turns the keys of a Go type into [Key] values and back.
type Codec[K any] struct {
	erase   func(K) Key
	restore func(Key) (K, error)
}

// NewCodec returns the codec that calls these functions.
func NewCodec[K any](erase func(K) Key, restore func(Key) (K, error)) Codec[K] {
	return Codec[K]{erase: erase, restore: restore}
}

// Erase returns a key without its Go type.
func (c Codec[K]) Erase(key K) Key { return c.erase(key) }

// Restore undoes [Codec.Erase]. It fails only as [Type.CheckStored] does.
func (c Codec[K]) Restore(key Key) (K, error) { return c.restore(key) }
