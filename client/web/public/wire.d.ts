// The message types, generated from the .proto files by `npm run generate`. At run time the page
// reads the schema from the server, so it always matches.
import type { MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { SimulationService } from "../generated/rodasolo/v1/simulation_service_pb.js";
import type { WheelContactService } from "../generated/rodasolo/v1/wheel_contact_service_pb.js";

export type * from "../generated/rodasolo/v1/command_pb.js";
export type * from "../generated/rodasolo/v1/deformation_pb.js";
export type * from "../generated/rodasolo/v1/gateway_pb.js";
export type * from "../generated/rodasolo/v1/geometry_pb.js";
export type * from "../generated/rodasolo/v1/rover_pb.js";
export type * from "../generated/rodasolo/v1/scene_pb.js";
export type * from "../generated/rodasolo/v1/shape_pb.js";
export type * from "../generated/rodasolo/v1/simulation_service_pb.js";
export type * from "../generated/rodasolo/v1/soil_setup_pb.js";
export type * from "../generated/rodasolo/v1/state_pb.js";

type Methods = (typeof SimulationService)["method"] & (typeof WheelContactService)["method"];
export type Method = keyof Methods;
export type Request<M extends Method> = MessageInitShape<Methods[M]["input"]>;
export type Response<M extends Method> = MessageShape<Methods[M]["output"]>;
