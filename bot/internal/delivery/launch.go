package delivery

import (
	"context"

	"chat2048/bot/internal/chat"
)

// A Launch opens the app for the player who pressed. If the platform will not, they get the notice.
type Launch struct{ Otherwise Notice }

func (ob *outbox) launch(o *Origin, l Launch) {
	launcher, ok := o.responder.(chat.AppLauncher)
	if !ok {
		ob.notify(o, string(l.Otherwise))
		return
	}
	ob.forEvent(o, func(ctx context.Context) {
		calling, cancel := context.WithTimeout(ctx, callDeadline)
		defer cancel()
		if err := launcher.LaunchApp(calling); err != nil {
			ob.Log.Warn("could not open the app; chat2048 check may say why", "platform", ob.traits.Name, "error", err)
			ob.acknowledge(ctx, o, string(l.Otherwise))
		}
	})
}
