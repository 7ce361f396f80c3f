/** Prints the milliseconds that importing the given modules takes. */
const began = performance.now()
await Promise.all(process.argv.slice(2).map((name) => import(name)))
console.log(performance.now() - began)
