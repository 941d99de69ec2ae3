// D3's npm build is a classic script, which the base template loads ahead of the modules.
export default globalThis.d3;
