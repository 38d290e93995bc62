package doctor

import (
	"fmt"
	"slices"
	"strings"
)

// checkEviction says what a policy does to the collections when the server reaches its maxmemory.
func (s server) checkEviction(policy string) {
	remedy := s.change("maxmemory-policy", "noeviction")
	caches, _ := s.caches()
	switch {
	case s.collections > 0 && caches == s.collections: // A cache survives any policy.
	case policy == "":
		s.skip("the eviction policy: neither CONFIG GET nor INFO tells it")
	case strings.HasPrefix(policy, "allkeys"):
		s.report("eviction", "maxmemory-policy is "+policy+", and a shard that is evicted reads as empty", remedy)
	case strings.HasPrefix(policy, "volatile"):
		s.checkVolatile(policy, remedy)
	}
}

// checkVolatile is checkEviction for a policy that evicts only Redis keys with an expiry.
func (s server) checkVolatile(policy, remedy string) {
	var names []string
	for _, c := range s.expiringKeys {
		names = append(names, c.name)
	}
	if len(names) > 0 {
		s.report("eviction", fmt.Sprintf("maxmemory-policy is %s, so a full server evicts Redis keys that have an expiry, "+
			"and these collections then lose data before its time: %s", policy, strings.Join(names, ", ")), remedy)
	}

	const code = "not-evictable"
	for _, c := range s.expiringEntries {
		// Every master of a cluster would say the same.
		if slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.Code == code && f.Subject == c.name }) {
			continue
		}
		c.report(code, "maxmemory-policy is "+policy+", but the entries of a map cannot be evicted, because their ttl is not an "+
			"expiry of the Redis key; on a full server, writes fail with OOM",
			"provide memory for all unexpired entries, and free the others regularly with "+c.command("maintain")+"; then "+remedy+
				". If the entries may be lost, use the kind cache instead")
	}
}
