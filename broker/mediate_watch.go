package broker

import "github.com/remit/remit/broker/store"

// Watch signals each change of the task that is an event, on whatever replica, until stop is called.
func (m *Mediation) Watch() (changed <-chan struct{}, stop func()) {
	return m.broker.parts.Store.Watch(store.Topic(m.TaskID))
}

// Draining gives a channel that closes when streams must end, because the service is stopping.
func (b *Broker) Draining() <-chan struct{} { return b.stopping }
