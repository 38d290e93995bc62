-- Replies with the server's time in Unix milliseconds. The key only picks the server.
return require('now_millis')()
