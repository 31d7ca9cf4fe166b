"""A small, valid file of each kind. A seed maps names to bytes; a scenario names the first."""

import base64
import json
import math
import struct
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SIDE = 16  # Pixels.
LEVELS = [(x // 4 + y // 8) % 3 for y in range(SIDE) for x in range(SIDE)]
FLOATS = struct.pack(f"<{SIDE**2}f", *LEVELS)
SHORTS = struct.pack(f">{SIDE**2}h", *LEVELS)


def tiff(tiled):
    pixels = zlib.compress(FLOATS) if tiled else FLOATS
    short, long, double, letters = (3, "H"), (4, "I"), (12, "d"), (2, "B")
    tags = {256: (short, [SIDE]), 257: (short, [SIDE]), 258: (short, [32]), 262: (short, [1])}
    tags |= {259: (short, [8 if tiled else 1]), 277: (short, [1]), 339: (short, [3])}
    tags |= {33550: (double, [0.5, 0.5, 0]), 33922: (double, [0, 0, 0, 5e5, 4e6, 0])}
    tags |= {34735: (short, [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32611])}
    tags |= {42113: (letters, b"-9999\0")}
    if tiled:
        tags |= {322: (short, [SIDE]), 323: (short, [SIDE]), 324: (long, [400])}
    else:
        tags |= {273: (long, [400]), 278: (short, [SIDE])}
    tags[325 if tiled else 279] = (long, [len(pixels)])
    table, extra = struct.pack("<2sHIH", b"II", 42, 8, len(tags)), b""
    for tag, ((kind, code), values) in sorted(tags.items()):
        data = struct.pack(f"<{len(values)}{code}", *values)
        if len(data) > 4:
            data, extra = struct.pack("<I", 240 + len(extra)), extra + data
        table += struct.pack("<HHI4s", tag, kind, len(values), data)
    return table.ljust(240, b"\0") + extra.ljust(160, b"\0") + pixels


def png_chunks(palette):
    rows = b"".join(b"\0" + bytes(LEVELS[y * SIDE : (y + 1) * SIDE]) for y in range(SIDE))
    header = (b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 3 if palette else 0, 0, 0, 0))
    colours = [(b"PLTE", bytes([0, 0, 0, 1, 1, 1, 2, 2, 2])), (b"tRNS", b"\xff\xff\xff")]
    return [header, *(colours if palette else []), (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]


def png(chunks):
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks
    )


ASCII_GRID = "ncols 16\nnrows 16\nxllcorner 10\nyllcorner 20\ncellsize 0.00001\nNODATA_value -9\n"
ASCII_GRID += "\n".join(" ".join(map(str, LEVELS[y * SIDE :][:SIDE])) for y in range(SIDE))
SPHERE = """GEOGCS["Moon",DATUM["Moon",SPHEROID["Moon",1737400,0]],PRIMEM["Zero",0],
UNIT["Degree",0.0174532925199433]]""".replace("\n", "")
SIDE_FILE = """<PAMDataset><GeoTransform>0, 0.5, 0, 8, 0, -0.5</GeoTransform>
<PAMRasterBand band="1"><NoDataValue>9</NoDataValue><UnitType>ft</UnitType>
<Offset>0</Offset><Scale>1</Scale></PAMRasterBand></PAMDataset>"""
PDS_LABEL = """PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 32
^IMAGE = ("a.img", 1)
OBJECT = IMAGE
  LINES = 16
  LINE_SAMPLES = 16
  BANDS = 1
  SAMPLE_TYPE = MSB_INTEGER
  SAMPLE_BITS = 16
  UNIT = METER
  SCALING_FACTOR = 1
  OFFSET = 0
END_OBJECT = IMAGE
OBJECT = IMAGE_MAP_PROJECTION
  MAP_PROJECTION_TYPE = "EQUIRECTANGULAR"
  A_AXIS_RADIUS = 1737.4 <KM>
  C_AXIS_RADIUS = 1737.4 <KM>
  CENTER_LATITUDE = 10
  CENTER_LONGITUDE = 20
  MAP_SCALE = 0.5 <METERS/PIXEL>
  LINE_PROJECTION_OFFSET = 8
  SAMPLE_PROJECTION_OFFSET = 8
END_OBJECT = IMAGE_MAP_PROJECTION
END
"""
PDS4_LABEL = """<?xml version="1.0"?>
<Product_Observational xmlns="http://pds.nasa.gov/pds4/pds/v1">
<File_Area_Observational><File><file_name>a.img</file_name></File>
<Array_2D_Image><offset unit="byte">0</offset><axes>2</axes>
<axis_index_order>Last Index Fastest</axis_index_order>
<Element_Array><data_type>SignedMSB2</data_type><unit>m</unit>
<scaling_factor>1</scaling_factor></Element_Array>
<Axis_Array><axis_name>Line</axis_name><elements>16</elements>
<sequence_number>1</sequence_number></Axis_Array>
<Axis_Array><axis_name>Sample</axis_name><elements>16</elements>
<sequence_number>2</sequence_number></Axis_Array>
</Array_2D_Image></File_Area_Observational></Product_Observational>"""
ISIS_LABEL = """Object = IsisCube
  Object = Core
    StartByte = 1
    ^Core = a.raw
    Format = Tile
    TileSamples = 16
    TileLines = 16
    Group = Dimensions
      Samples = 16
      Lines = 16
      Bands = 1
    End_Group
    Group = Pixels
      Type = Real
      ByteOrder = Lsb
      Base = 0.0
      Multiplier = 1.0
    End_Group
  End_Object
End_Object
End
"""

RASTERS = [
    {"a.tif": tiff(tiled=False)},
    {"a.tif": tiff(tiled=True)},
    {"a.asc": ASCII_GRID.encode(), "a.prj": SPHERE.encode()},
    {"a.png": png(png_chunks(palette=False)), "a.png.aux.xml": SIDE_FILE.encode()},
    {"a.png": png(png_chunks(palette=True)), "a.pgw": b"0.5\n0\n0\n-0.5\n0\n8\n"},
    {"a.lbl": PDS_LABEL.encode(), "a.img": SHORTS},
    {"a.xml": PDS4_LABEL.encode(), "a.img": SHORTS},
    {"a.cub": ISIS_LABEL.encode(), "a.raw": FLOATS},
]

CORNERS = [(-2, -2, 0.01), (2, -2, 0.02), (2, 2, 0.03), (-2, 2, 0.01)]
FACES = [(0, 1, 2), (0, 2, 3)]
BUFFER = struct.pack("<12f6H", *sum(CORNERS, ()), *sum(FACES, ()))
OBJ = "mtllib a.mtl\no slab\nusemtl rock\nvn 0 0 1\nvt 0 0\n"
OBJ += "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS) + "f 1/1/1 2/1/1 3/1/1 4/1/1\nl 1 2\n"


def stl(binary):
    triangles = [[CORNERS[i] for i in face] for face in FACES]
    if binary:
        faces = [struct.pack("<12fH", 0, 0, 1, *sum(each, ()), 0) for each in triangles]
        return struct.pack("<80sI", b"slab", len(faces)) + b"".join(faces)
    loops = ["".join(f"vertex {x} {y} {z}\n" for x, y, z in each) for each in triangles]
    facets = [f"facet normal 0 0 1\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops]
    return f"solid slab\n{''.join(facets)}endsolid slab\n".encode()


def gltf(**buffer):
    turn = [-math.sqrt(0.5), 0, 0, math.sqrt(0.5)]
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "rotation": turn}, {"mesh": 0, "scale": [1, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
        "accessors": [
            {"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
        ],
        "buffers": [{"byteLength": len(BUFFER), **buffer}],
    }
    return json.dumps(document, indent=1).encode()


def glb(text):
    text = text.ljust(len(text) + -len(text) % 4)
    parts = struct.pack("<I4s", len(text), b"JSON") + text
    parts += struct.pack("<I4s", len(BUFFER), b"BIN") + BUFFER
    return struct.pack("<4sII", b"glTF", 2, 12 + len(parts)) + parts


PLY = b"""ply
format binary_little_endian 1.0
element vertex 4
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
""" + struct.pack("<12fB4i", *sum(CORNERS, ()), 4, 0, 1, 2, 3)
DAE = b"""<COLLADA><asset><unit meter="1"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="slab"><mesh>
<source id="xyz"><float_array>-2 -2 0.01 2 -2 0.02 2 2 0.03 -2 2 0.01</float_array>
<technique_common><accessor stride="3"/></technique_common></source>
<vertices><input semantic="POSITION" source="#xyz"/></vertices>
<polylist><input semantic="VERTEX" offset="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene><node><rotate>0 0 1 30</rotate>
<instance_geometry url="#slab"/></node></visual_scene></library_visual_scenes></COLLADA>
"""
EMBEDDED = "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()
MESHES = [
    {
        "a.obj": OBJ.encode(),
        "a.mtl": b"newmtl rock\nKd 0.5 0.5 0.5\nNs 10\nmap_Kd -s 1 1 1 a.png\n",
    },
    {"a.stl": stl(binary=False)},
    {"a.stl": stl(binary=True)},
    {"a.gltf": gltf(uri="a.bin"), "a.bin": BUFFER},
    {"a.gltf": gltf(uri=EMBEDDED)},
    {"a.glb": glb(gltf())},
    {"a.ply": PLY},
    {"a.dae": DAE},
]

URDF = (ROOT / "examples/scenarios/rocker.urdf").read_bytes()
SCENARIOS = [path.read_bytes() for path in sorted(ROOT.glob("examples/scenarios/*.yaml"))]
SCENARIOS += [
    b"rovers:\n-\n" + b"".join(b"  " + line for line in path.read_bytes().splitlines(keepends=True))
    for path in sorted(ROOT.glob("server/**/presets/*.yaml"))
]
RIG = b"""soil: {bekker: {preset: grc3}}
gravity: earth
wheel: {radius: 0.225, width: 0.2, grousers: {count: 24, height: 0.025}}
load: 171.7
speed: 0.2
slips: [0.3]
slip_angle_deg: 5
"""
TABLES = [
    b"slip,sinkage,drawbar,torque,side_force\n0.1,0.011,12,7,0\n0.3,0.014,31,12,0\n0.6,0.02,48,16,0\n",
    b'\xef\xbb\xbfRun 4\n\n"slip (%)";sinkage_mm;Drawbar [N];load;slip_angle_deg;note\n'
    b'10;11,5;12;170;0;"a ""b"""\n30;14;31,5;172;5;\n60;;48;171;0;c\n',
]
