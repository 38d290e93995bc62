package adopt

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// doAnyType runs commands on keys whose types are not known. It leaves each WRONGTYPE error in its
// command, and returns any other error.
func (j *Job) doAnyType(ctx context.Context, commands ...*wire.Command) error {
	if j.client.Do(ctx, commands...) == nil {
		return nil
	}
	for _, command := range commands {
		if command.Err != nil && !wire.WrongType(command.Err) {
			return command.Err
		}
	}
	return nil
}

// addMemory adds the memory of keys to total. It does nothing if total is nil, or if the server does
// not report memory.
func (j *Job) addMemory(ctx context.Context, total *int64, names ...string) error {
	if total == nil {
		return nil
	}
	usages := make([]*wire.Command, len(names))
	for i, name := range names {
		usages[i] = wire.Plain("memory", "usage", name, "samples", pageItems)
	}
	err := j.client.DoOptional(ctx, usages...)
	for _, usage := range usages {
		*total += usage.Int()
	}
	return err
}
