// The types of sdk.js, which `npm run bundle-sdk` makes from this package.

export * from "@owlbear-rodeo/sdk";
export { default } from "@owlbear-rodeo/sdk";
