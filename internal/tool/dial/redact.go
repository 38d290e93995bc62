package dial

import (
	"regexp"
	"strings"
)

// passwordForm shows where a password goes.
const passwordForm = "redis://USER:PASSWORD@HOST"

var (
	// secrets matches what comes before the last @ of a URL, and the values of its password parameters.
	secrets = regexp.MustCompile(`(?i)((?:rediss?|unix)://).*(@)|([?&]\w*password=)[^&\s]*`)

	// ownHelp matches the texts of this package that only look as if they held a password.
	ownHelp = regexp.MustCompile(regexp.QuoteMeta(Forms) + "|" + regexp.QuoteMeta("write "+passwordForm+", "))
)

// Redact hides the passwords of the Redis URLs in a message, which may quote a misplaced URL.
func Redact(message string) string {
	var redacted strings.Builder
	help := ownHelp.FindAllString(message, -1)
	for i, between := range ownHelp.Split(message, -1) {
		redacted.WriteString(secrets.ReplaceAllString(between, "$1$3***$2"))
		if i < len(help) {
			redacted.WriteString(help[i])
		}
	}
	return redacted.String()
}

// MayHoldSecret reports whether a URL must not be printed.
func MayHoldSecret(rawURL string) bool {
	return strings.Contains(rawURL, "@") || secrets.MatchString(rawURL)
}
