package explain

import "context"

func explainBitmap(_ context.Context, x *subject) error {
	x.entryType = withoutFlag(x.entryType)
	return x.explainShards(x.addShardRecords)
}
