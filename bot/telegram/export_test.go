package telegram

import "net/http"

// ConnectTo sends the adapter's plain-HTTP requests to api, and none to the network.
func (a *Adapter) ConnectTo(api http.RoundTripper) { a.client.http.RegisterProtocol("http", api) }
