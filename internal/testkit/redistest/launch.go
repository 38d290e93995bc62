package redistest

// Launch starts a server from that binary for a program that is not a test,
// which must call stop. The args are as for [Start].
func Launch(binary string, args ...string) (addr string, stop func(), err error) {
	s, err := startServer(binary, args...)
	if err != nil {
		return "", nil, err
	}
	return s.Addr, s.remove, nil
}
