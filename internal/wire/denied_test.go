package wire

import (
	"errors"
	"testing"
)

// errorReply is an error as a server sends it.
type errorReply string

func (e errorReply) Error() string { return string(e) }

func (errorReply) RedisError() {}

func TestOnlyARefusalOfTheCommandIsDenied(t *testing.T) {
	t.Parallel()
	for err, want := range map[error]bool{
		errorReply("NOPERM User valkey has no permissions to run the 'memory|usage' command"): true,
		errorReply("NOPERM not supported"):                                                            true,
		errorReply("ERR The user executing the script can't run this command or subcommand"):          true,
		errorReply("ERR unknown command 'object', with args beginning with: 'encoding' 'a'"):          true,
		errorReply("ERR Unknown Redis command called from script"):                                    true,
		errorReply("NOPERM No permissions to access a key"):                                           false,
		errorReply("NOPERM this user has no permissions to access one of the keys used as arguments"): false,
		errorReply("LOADING Redis is loading the dataset in memory"):                                  false,
		errorReply("ERR max number of clients reached"):                                               false,
		errors.New("a hook has met an unknown command"):                                               false,
	} {
		if Denied(err) != want {
			t.Errorf("Denied(%q) is %t", err, !want)
		}
	}
}
