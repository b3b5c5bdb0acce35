package delivery

import (
	"context"
	"errors"

	"chat2048/bot/internal/chat"
)

// A Launch opens the app for the player who pressed.
type Launch struct {
	// Otherwise is the [Notice] or the [Reply] that the player gets if the platform does not open the app.
	Otherwise Answer
}

func (ob *outbox) launch(o *Origin, l Launch) {
	launcher, ok := o.responder.(chat.AppLauncher)
	if !ok {
		ob.say(o, l.Otherwise)
		return
	}
	ob.forEvent(o, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, callDeadline)
		defer cancel()
		err := launcher.LaunchApp(ctx)
		if err == nil {
			return
		}
		if !errors.Is(err, chat.ErrNoLaunch) {
			ob.Log.Warn("could not open the app; chat2048 check may say why", "platform", ob.traits.Name, "error", err)
		}
		ob.say(o, l.Otherwise)
	})
}
