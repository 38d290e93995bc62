package wire

import "fmt"

// Words returns a command's name and arguments as the server gets them.
func (c *Command) Words() []string {
	words := make([]string, len(c.args))
	for i, arg := range c.args {
		switch arg := arg.(type) {
		case []byte:
			words[i] = string(arg)
		case *string:
			words[i] = *arg
		case bool:
			words[i] = "0"
			if arg {
				words[i] = "1"
			}
		default:
			words[i] = fmt.Sprint(arg)
		}
	}
	return words
}
