/** SSH tunnels to databases. */
package dev.rookery.tunnel;
