package explain

import "context"

// explainRecordShards is for the kinds whose shards hold the application's own keys, each with its
// record if the kind has one: maps, arrays and sets.
func explainRecordShards(_ context.Context, x *subject) error {
	return x.explainShards(x.addShardRecords)
}
