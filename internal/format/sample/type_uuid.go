package sample

// uuidCoder makes up a UUID as any 16 bytes.
type uuidCoder struct{ bytesCoder }
