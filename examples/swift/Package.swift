// swift-tools-version:5.5
// The module map is checked with Clang; this package is untested with Swift.
import PackageDescription

let package = Package(
    name: "devices",
    targets: [
        .systemLibrary(name: "Sprue", pkgConfig: "sprue"),
        .executableTarget(name: "devices", dependencies: ["Sprue"]),
    ]
)
