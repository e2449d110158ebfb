/** Seeded random tables and filters, and the answers that they should give. Nothing here uses the code under test. */
package dev.lakehouse.core.model;
