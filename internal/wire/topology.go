package wire

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// OneServer reports whether the client talks to one address. It goes by the client's type and sends
// nothing, so it is also true of a service that hides several masters there. [Client.OneMaster] tells.
func (c *Client) OneServer() bool { return c.server.oneServer() }

// OneMaster reports whether all keys are known to live on one master. The first call asks the server, by
// reading two absent keys whose names start with prefix. With an error the answer is false.
func (c *Client) OneMaster(ctx context.Context, prefix string) (bool, error) {
	if !c.OneServer() {
		return false, nil
	}
	if known := c.oneMaster.Load(); known != nil {
		return *known, nil
	}
	// Names that differ in one bit are never in the same slot. Some services spread EXISTS and MGET over
	// their masters, which they cannot do for PFCOUNT.
	err := c.Do(ctx, Plain("pfcount", prefix+"0", prefix+"1"))
	if err != nil && (!answered(err) || Outage(err) || ctx.Err() != nil) {
		return false, err
	}
	one := err == nil // A server that denies the command may hide anything.
	c.oneMaster.Store(&one)
	return one, nil
}

// CrossSlot reports whether a server refused a command because its keys are in different slots.
func CrossSlot(err error) bool { return redis.HasErrorPrefix(err, "CROSSSLOT") }
